//! The BERT encoder.

use std::sync::Arc;

use burn::tensor::Tensor;
use serde::{Deserialize, Serialize};

use super::ops::{Bands, Linear, Norm, Plan, attention, gelu, take};
use super::params::Params;
use crate::{Error, Result};

/// The name of the word embeddings. They are frozen, so they stay off the device, in the
/// [`Lexicon`](super::lexicon::Lexicon).
pub(crate) const WORDS: &str = "bert.words";

/// What the names of an encoder's weights start with.
pub(crate) const BERT: &str = "bert";

/// The fewest positions that an encoder must have for our inputs.
pub(super) const POSITIONS: usize = 512;

/// An encoder's shape, under the names of Hugging Face's `config.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BertConfig {
    pub vocab_size: usize,
    pub hidden_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub intermediate_size: usize,
    pub max_position_embeddings: usize,
    pub type_vocab_size: usize,
    pub layer_norm_eps: f32,
}

impl BertConfig {
    pub fn check(&self) -> Result<()> {
        let heads = self.num_attention_heads;
        let cause = if !(1..=1 << 16).contains(&self.hidden_size) || !(1..=1 << 10).contains(&heads)
        {
            "the width or the number of heads is out of range"
        } else if !self.hidden_size.is_multiple_of(16 * heads) {
            "the size of a head is not a multiple of 16"
        } else if self.max_position_embeddings < POSITIONS || self.type_vocab_size < 2 {
            "the encoder needs 512 positions and 2 token types"
        } else {
            return Ok(());
        };
        Err(Error::model_part("config", cause))
    }
}

/// Where each row stands in its sequence.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    pub position: usize,
    /// BERT's token type.
    pub segment: usize,
}

struct Layer {
    qkv: Linear,
    attended: Linear,
    attended_norm: Norm,
    expand: Linear,
    contract: Linear,
    output_norm: Norm,
}

pub(crate) struct Bert {
    positions: Tensor<2>,
    segments: Tensor<2>,
    norm: Norm,
    layers: Vec<Layer>,
    heads: usize,
}

pub(crate) struct Encoded {
    /// The last layer's output, `[rows, width]`.
    pub hidden: Tensor<2>,
    /// Each layer's queries, keys and values, `[rows, 3 × width]`.
    pub qkv: Vec<Tensor<2>>,
}

impl Bert {
    pub fn new(name: &str, config: &BertConfig, params: &mut dyn Params) -> Result<Self> {
        let (width, inner) = (config.hidden_size, config.intermediate_size);
        let epsilon = config.layer_norm_eps;
        let mut layer = |index: usize| {
            let name = |part| format!("{name}.{index}.{part}");
            Ok(Layer {
                qkv: params.large_linear(&name("qkv"), width, 3 * width)?,
                attended: params.large_linear(&name("attended"), width, width)?,
                attended_norm: params.norm(&name("attended_norm"), width, epsilon)?,
                expand: params.large_linear(&name("expand"), width, inner)?,
                contract: params.large_linear(&name("contract"), inner, width)?,
                output_norm: params.norm(&name("output_norm"), width, epsilon)?,
            })
        };
        Ok(Self {
            layers: (0..config.num_hidden_layers).map(&mut layer).collect::<Result<_>>()?,
            positions: params
                .tensor(&format!("{name}.positions"), [config.max_position_embeddings, width])?,
            segments: params
                .tensor(&format!("{name}.segments"), [config.type_vocab_size, width])?,
            norm: params.norm(&format!("{name}.norm"), width, epsilon)?,
            heads: config.num_attention_heads,
        })
    }

    /// Encodes sequences that lie end to end in `words`, `[rows, width]`. Rows may also attend
    /// to `cached`, which holds keys and values for each layer or is empty.
    pub fn forward(
        &self,
        words: Tensor<2>,
        places: &[Place],
        plan: Plan,
        cached: &[Tensor<2>],
    ) -> Encoded {
        let plan = Arc::new(plan);
        let placed = take(self.positions.clone(), places.iter().map(|place| place.position))
            + take(self.segments.clone(), places.iter().map(|place| place.segment));
        let mut x = Bands::new(words).zip(&placed, |words, placed| self.norm.of_sum(words, placed));
        let mut all_qkv = Vec::with_capacity(self.layers.len());
        for (index, layer) in self.layers.iter().enumerate() {
            let qkv = x.map(|x| layer.qkv.forward(x)).join();
            let mixed = attention(qkv.clone(), cached.get(index), &plan, self.heads);
            x = x.zip(&mixed, |x, mixed| {
                let x = layer.attended_norm.of_sum(layer.attended.forward(mixed), x);
                let inner = gelu(layer.expand.forward(x.clone()));
                layer.output_norm.of_sum(layer.contract.forward(inner), x)
            });
            all_qkv.push(qkv);
        }
        Encoded { hidden: x.join(), qkv: all_qkv }
    }
}
