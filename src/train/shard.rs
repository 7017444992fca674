//! One replica's part of a step, whatever the system.

use burn::tensor::Tensor;
use fastrand::Rng;

use super::TrainOptions;
use super::fit::Fit;
use super::learner::{AllProducts, Learner, Replica, Tensors};
use super::sampler::Sampler;
use crate::Result;
use crate::model::ops::{floats, matrix};

pub(super) struct Shard {
    pub gradients: Tensors,
    /// Summed over the frames, as the gradients are.
    pub loss: f32,
    pub frames: usize,
    pub tokens: usize,
}

/// What a replica works from.
#[derive(Clone, Copy)]
pub(super) struct Assignment<'a> {
    pub learner: &'a Learner,
    pub products: &'a AllProducts,
    pub sampler: &'a Sampler,
    pub options: &'a TrainOptions,
    pub seed: u64,
}

impl Assignment<'_> {
    /// About how many tokens to encode.
    pub fn budget(&self) -> usize {
        self.options.step_tokens.div_ceil(self.options.replicas)
    }

    pub fn rng(&self) -> Rng {
        // Distinct seeds in a row give streams that only look unrelated after a fork.
        Rng::with_seed(self.seed).fork()
    }
}

/// A loss, and something to differentiate that has its gradient.
pub(super) struct Objective {
    pub loss: f32,
    pub tensor: Tensor<1>,
}

impl Objective {
    /// `answer` works out the loss on the host, from the outputs' values.
    pub fn new(outputs: Tensor<1>, answer: impl FnOnce(&mut Fit<'_>)) -> Result<Self> {
        let values = floats(outputs.clone().detach())?;
        let mut fit = Fit::new(&values);
        answer(&mut fit);
        // The loss's gradient at the outputs is known, so this sum hands it to the network.
        let gradient = matrix(fit.gradient, 1, &outputs.device()).flatten::<1>(0, 1);
        Ok(Self { loss: fit.loss, tensor: (outputs * gradient).sum() })
    }

    pub fn into_shard(self, replica: Replica<'_>, frames: usize, tokens: usize) -> Shard {
        let mut all = self.tensor.backward();
        let gradient =
            |(name, leaf): (String, Tensor<2>)| Some((name, leaf.grad_remove(&mut all)?));
        let gradients = replica.leaves.into_iter().filter_map(gradient).collect();
        Shard { gradients, loss: self.loss, frames, tokens }
    }
}
