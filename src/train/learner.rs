//! The weights being learned, and their optimizer.

use std::collections::BTreeMap;
use std::sync::Arc;

use burn::optim::{AdamW, AdamWConfig, AdamWState, AdaptiveMomentumState, Optimizer};
use burn::tensor::{Device, Tensor};
use rayon::prelude::*;

use crate::model::System;
use crate::model::bert::WORDS;
use crate::model::file::{Config, ModelFile};
use crate::model::lexicon::Lexicon;
use crate::model::matrix::{Elements, Matrix, PRODUCT_RANGE, Quantized, Weights};
use crate::model::one_pass::{Network, Unary};
use crate::model::ops::{Packed, Products, floats};
use crate::model::params::{Params, take_matrix};
use crate::model::published::Scorer;
use crate::{Error, Result};

/// The longest that a step's gradient may be.
const CLIP: f32 = 1.0;
/// What the optimizer's moments are called in a checkpoint, after their parameter's name.
const MOMENTS: [&str; 2] = [".moment1", ".moment2"];

pub(super) type Tensors = BTreeMap<String, Tensor<2>>;
pub(super) type AllProducts = BTreeMap<String, Products>;

struct Parameter {
    value: Tensor<2>,
    /// Whether it is stored, and multiplied, as integers.
    is_product: bool,
    moments: Option<AdamWState<2>>,
}

pub(super) struct Learner {
    /// The model's file, with only its frozen weights.
    base: ModelFile,
    pub lexicon: Lexicon,
    parameters: BTreeMap<String, Parameter>,
    optimizer: AdamW,
    device: Device,
}

/// Takes the parameters that a network asks for from a file, and makes those that it lacks.
struct Loader<'a> {
    weights: Weights,
    parameters: BTreeMap<String, Parameter>,
    step: usize,
    rng: fastrand::Rng,
    device: &'a Device,
}

impl Loader<'_> {
    fn load(&mut self, name: &str, shape: [usize; 2], is_product: bool) -> Result<Tensor<2>> {
        if !name.starts_with("bert.") && !self.weights.contains_key(name) {
            self.weights.insert(name.to_owned(), initial(name, shape, &mut self.rng));
        }
        let mut take = |suffix| {
            take_matrix(&mut self.weights, &format!("{name}{suffix}"), shape)
                .map(|m| m.tensor(self.device))
        };
        let value = take("")?;
        let moments = match MOMENTS.map(take) {
            [Ok(first), Ok(second)] if self.step > 0 => {
                Some(AdamWState::new(AdaptiveMomentumState::new(self.step, first, second)))
            }
            _ => None,
        };
        self.parameters
            .insert(name.to_owned(), Parameter { value: value.clone(), is_product, moments });
        Ok(value)
    }
}

impl Params for Loader<'_> {
    fn tensor(&mut self, name: &str, shape: [usize; 2]) -> Result<Tensor<2>> {
        self.load(name, shape, false)
    }

    fn product(&mut self, name: &str, shape: [usize; 2]) -> Result<(Tensor<2>, Option<Products>)> {
        Ok((self.load(name, shape, true)?, None))
    }
}

/// How much faster than the pretrained encoder a parameter learns. A feature's weights see few
/// examples, and have far to go.
fn haste(name: &str) -> f64 {
    match name {
        "heads.shortcut.weight" => 32.0,
        "inputs.features.weight" => 8.0,
        _ if name.starts_with("bert.") => 1.0,
        _ => 4.0,
    }
}

/// New layers start near what they should do: pass words on, and change nothing.
fn initial(name: &str, shape: [usize; 2], rng: &mut fastrand::Rng) -> Matrix {
    let (spread, diagonal) = match name {
        "inputs.features.weight" => (0.008, 0.0),
        "inputs.summary.weight" | "inputs.bags.weight" => (0.005, 0.4),
        "heads.unary.weight" | "heads.pair.weight" | "heads.tokens.weight" => (0.03, 0.0),
        _ => (0.0, 0.0),
    };
    let [rows, columns] = shape;
    let element = |i: usize| {
        spread * (2.0 * rng.f32() - 1.0) + diagonal * f32::from(i % columns % rows == i / columns)
    };
    let mut values: Vec<f32> = (0..rows * columns).map(element).collect();
    if name == "heads.unary.weight" {
        // The later heads only weigh what others find.
        values[Unary::Heard as usize * columns..].fill(0.0);
    } else if name == "heads.unary.bias" {
        let priors = [
            (Unary::Unchanged, 3.0),
            (Unary::Said, 0.5),
            (Unary::DontCare, -2.0),
            (Unary::Cleared, -2.0),
            (Unary::Carried, -4.0),
            (Unary::Affinity, 4.0),
            (Unary::Requested, -3.5),
            (Unary::Relevance, 1.5),
            (Unary::Untagged, 5.0),
        ];
        priors.into_iter().for_each(|(head, prior)| values[head as usize] = prior);
    }
    Matrix::new(values, shape)
}

/// Hands out the parameters with gradients, and remembers them.
pub(super) struct Replica<'a> {
    learner: &'a Learner,
    products: &'a AllProducts,
    pub leaves: Tensors,
}

impl Params for Replica<'_> {
    fn tensor(&mut self, name: &str, _: [usize; 2]) -> Result<Tensor<2>> {
        let leaf = self.learner.parameters[name].value.clone().autodiff().require_grad();
        self.leaves.insert(name.to_owned(), leaf.clone());
        Ok(leaf)
    }

    fn product(&mut self, name: &str, shape: [usize; 2]) -> Result<(Tensor<2>, Option<Products>)> {
        Ok((self.tensor(name, shape)?, self.products.get(name).cloned()))
    }
}

impl Learner {
    pub fn new(mut base: ModelFile, step: usize, seed: u64, device: Device) -> Result<Self> {
        let encoder = &base.config.encoder;
        let mut words =
            take_matrix(&mut base.weights, WORDS, [encoder.vocab_size, encoder.hidden_size])?;
        if matches!(words.elements, Elements::Float(_)) {
            words = words.quantized(i8::MAX);
        }
        let weights = std::mem::replace(
            &mut base.weights,
            Weights::from([(WORDS.to_owned(), words.clone())]),
        );
        let rng = fastrand::Rng::with_seed(seed);
        let mut loader =
            Loader { weights, parameters: BTreeMap::new(), step, rng, device: &device };
        match base.config.system {
            System::OnePass => drop(Network::new(encoder, &mut loader)?),
            _ => drop(Scorer::new(&base.config, &mut loader)?),
        }
        let parameters = loader.parameters;
        let optimizer =
            AdamWConfig::new().with_beta_2(0.98).with_epsilon(1e-7).with_weight_decay(0.0).build();
        Ok(Self {
            lexicon: Lexicon::new(&base.tokenizer, words)?,
            base,
            parameters,
            optimizer,
            device,
        })
    }

    /// The present weights as integers, if the device has kernels for them.
    pub fn products(&self) -> Result<AllProducts> {
        let pack = |weight: Tensor<2>| {
            let columns = weight.dims()[1];
            Ok::<_, Error>(Arc::new(Packed::new(&Quantized::new(
                &floats(weight)?,
                columns,
                PRODUCT_RANGE,
            ))))
        };
        let wanted = self
            .parameters
            .par_iter()
            .filter(|(_, p)| p.is_product && self.device == Device::flex());
        let both = |(name, parameter): (&String, &Parameter)| {
            let (forward, backward) =
                (pack(parameter.value.clone())?, pack(parameter.value.clone().transpose())?);
            Ok((name.clone(), Products { forward, backward: Some(backward) }))
        };
        wanted.map(both).collect()
    }

    pub fn config(&self) -> &Config {
        &self.base.config
    }

    /// The parameters for a network with gradients.
    pub fn replica<'a>(&'a self, products: &'a AllProducts) -> Replica<'a> {
        Replica { learner: self, products, leaves: Tensors::new() }
    }

    /// Takes a step along the replicas' gradients, which are sums over `frames` frames.
    pub fn step(&mut self, mut replicas: Vec<Tensors>, frames: usize, rate: f64) -> Result<()> {
        let mut work: Vec<_> = self.parameters.iter_mut().collect();
        let parts: Vec<Vec<Tensor<2>>> = work
            .iter()
            .map(|(name, _)| replicas.iter_mut().filter_map(|r| r.remove(*name)).collect())
            .collect();
        let total = |(parts, (_, parameter)): (Vec<Tensor<2>>, &(&String, &mut Parameter))| {
            let sum = parts
                .into_iter()
                .reduce(|a, b| a + b)
                .unwrap_or_else(|| parameter.value.zeros_like());
            (sum.clone().square().sum(), sum)
        };
        let (squares, gradients): (Vec<_>, Vec<_>) =
            parts.into_par_iter().zip(&work).with_max_len(1).map(total).unzip();
        let length = floats(Tensor::cat(squares, 0))?.iter().sum::<f32>().sqrt();
        if !length.is_finite() {
            return Err(Error::Data("training diverged; lower the learning rate".into()));
        }
        let scale = (frames as f32).max(length / CLIP).recip();
        work.par_iter_mut().zip(gradients).with_max_len(1).for_each(
            |((name, parameter), gradient)| {
                let rate = rate * haste(name);
                (parameter.value, parameter.moments) = self.optimizer.step(
                    rate,
                    parameter.value.clone(),
                    gradient * scale,
                    parameter.moments.take(),
                );
            },
        );
        Ok(())
    }

    /// The model as it is shipped.
    pub fn model(&self) -> Result<ModelFile> {
        let mut file = self.base.clone();
        for (name, parameter) in &self.parameters {
            let matrix = stored(&parameter.value)?;
            file.weights.insert(
                name.clone(),
                if parameter.is_product { matrix.quantized(PRODUCT_RANGE) } else { matrix },
            );
        }
        Ok(file)
    }

    /// The model in floats, with the optimizer's moments.
    pub fn checkpoint(&self) -> Result<ModelFile> {
        let mut file = self.base.clone();
        for (name, parameter) in &self.parameters {
            file.weights.insert(name.clone(), stored(&parameter.value)?);
            let moments = parameter
                .moments
                .iter()
                .flat_map(|state| [&state.momentum.moment_1, &state.momentum.moment_2]);
            for (moment, suffix) in moments.zip(MOMENTS) {
                file.weights.insert(format!("{name}{suffix}"), stored(moment)?);
            }
        }
        Ok(file)
    }
}

fn stored(tensor: &Tensor<2>) -> Result<Matrix> {
    Ok(Matrix::new(floats(tensor.clone())?, tensor.dims()))
}
