//! The encoder with this system's inputs and heads.

use burn::tensor::{Device, Tensor};

use super::card::Texts;
use super::features::FEATURES;
use super::layout::{Batch, Extra, Layout};
use super::lexical::CUES;
use crate::Result;
use crate::model::bert::{BERT, Bert, BertConfig, Place};
use crate::model::lexicon::Lexicon;
use crate::model::ops::{BUCKET, Linear, Plan, View, matrix, take};
use crate::model::params::Params;

/// The scores that each row gets alone. Their order is part of the model file's format.
#[derive(Clone, Copy)]
pub(crate) enum Unary {
    Unchanged,
    DontCare,
    Cleared,
    Said,
    System,
    Carried,
    /// How much a slot trusts the likeness of its words to a candidate's.
    Affinity,
    Requested,
    /// An intent's score, or on the service's row that of no intent.
    Intent,
    Relevance,
    /// A member's or candidate's score for being the value.
    Picked,
    /// A member's score for being what the system said, or on a slot's row that of nothing.
    Mentioned,
    /// A member's or item's score for being in its list after the turn.
    Listed,
    /// A piece's score for being in no value.
    Untagged,
    /// How much a slot trusts that the system's text gives it a value.
    Heard,
    /// How much a categorical slot, or a member, trusts the slot's claim to the user's words.
    Claimed,
    /// A piece's score for naming an item that belongs in its list.
    Wanted,
    /// The first of a piece's weights: one for each of the [`CUES`], for each [`Pair`] head but the last.
    Cues,
    /// How much a piece trusts its likeness to a slot's members.
    Resembling = Self::Cues as isize + ((PAIR - 1) * CUES) as isize,
    /// A boolean slot's score for true against false, and a piece's for making it so.
    Affirmed,
}

pub(crate) const UNARY: usize = 48;
const _: () = assert!((Unary::Affirmed as usize) < UNARY);

/// The scores that a slot gives to each row. Their order is part of the model file's format.
#[derive(Clone, Copy)]
pub(crate) enum Pair {
    Start,
    End,
    Tag,
    MentionStart,
    MentionEnd,
    Pick,
}

const PAIR: usize = 6;

/// How much of the plain product of two rows is in their scores. The pretrained encoder already
/// puts related things close together, so the heads start from there.
const LIKENESS: f32 = 1.5;

/// Brings hidden states to about the size of word embeddings, so that both learn at one rate.
const SUMMARY_SCALE: f32 = 0.15;

pub(crate) struct Network {
    bert: Bert,
    features: Linear,
    summary: Linear,
    bags: Linear,
    unary: Linear,
    /// Lets features vote directly, beside the encoder.
    shortcut: Linear,
    pair: Linear,
    width: usize,
    device: Device,
}

/// Encoded [`Texts`].
pub(crate) struct Memory {
    /// Each layer's keys and values, in its last columns.
    layers: Vec<Tensor<2>>,
    /// The mean of each text's last layer, `[texts, width]`.
    pub summaries: Tensor<2>,
    /// A row of zeros, then each summary as it is added to a query.
    extras: Tensor<2>,
}

impl Memory {
    /// Frees the cached queries, which only training needs.
    pub fn compact(mut self) -> Self {
        for layer in &mut self.layers {
            let [rows, width] = [layer.dims()[0], layer.dims()[1] / 3];
            *layer = take(layer.clone().narrow(1, width, 2 * width), 0..rows);
        }
        self
    }
}

/// Where each score is in the network's one flat output.
#[derive(Clone, Copy)]
pub(crate) struct Scores {
    /// The most slots in a frame of the batch.
    slots: usize,
    /// The most rows in one, rounded up.
    longest: usize,
    /// The rows in the batch.
    rows: usize,
}

impl Scores {
    pub fn unary(self, row: usize, head: Unary) -> usize {
        row * UNARY + head as usize
    }

    pub fn cue(self, row: usize, head: Pair, cue: usize) -> usize {
        self.unary(row, Unary::Cues) + head as usize * CUES + cue
    }

    /// For the `slot`th slot of the `frame`th frame, and its `row`th row.
    pub fn pair(self, frame: usize, slot: usize, head: Pair, row: usize) -> usize {
        self.rows * UNARY
            + ((frame * self.slots + slot) * PAIR + head as usize) * self.longest
            + row
    }
}

impl Network {
    pub fn new(config: &BertConfig, params: &mut dyn Params) -> Result<Self> {
        let width = config.hidden_size;
        let unary = params.small_linear("heads.unary", width, UNARY)?;
        Ok(Self {
            bert: Bert::new(BERT, config, params)?,
            features: params.small_linear("inputs.features", FEATURES, width)?,
            summary: params.large_linear("inputs.summary", width, width)?,
            bags: params.large_linear("inputs.bags", 2 * width, width)?,
            shortcut: params.small_linear("heads.shortcut", FEATURES, UNARY)?,
            pair: params.large_linear("heads.pair", width, PAIR * width)?,
            device: unary.bias.device(),
            unary,
            width,
        })
    }

    pub fn encode(&self, lexicon: &Lexicon, texts: &Texts) -> Memory {
        let mut words = Vec::new();
        texts.pieces.iter().for_each(|&id| lexicon.push_bag(&[id], &mut words));
        let positions = texts.rows.iter().flat_map(|rows| 0..rows.len());
        let places: Vec<Place> = positions.map(|position| Place { position, segment: 0 }).collect();
        let mut plan = Plan::default();
        plan.add(&texts.rows.iter().cloned().map(View::alone).collect::<Vec<_>>());
        let encoded =
            self.bert.forward(matrix(words, self.width, &self.device), &places, plan, &[]);

        let mut means = vec![0.0; texts.rows.len() * places.len()];
        for (mean, rows) in means.chunks_mut(places.len()).zip(&texts.rows) {
            mean[rows.clone()].fill(1.0 / rows.len() as f32);
        }
        let summaries = matrix(means, places.len(), &self.device).matmul(encoded.hidden);
        let zeros = Tensor::zeros([1, self.width], &self.device);
        let extras =
            Tensor::cat(vec![zeros, self.summary.forward(summaries.clone() * SUMMARY_SCALE)], 0);
        Memory { layers: encoded.qkv, summaries, extras }
    }

    /// Scores a batch, which keeps only its layouts.
    pub fn score(&self, memory: &Memory, batch: Batch) -> (Tensor<1>, Scores, Vec<Layout>) {
        let Batch { words, places, features, extras, bags, plan, layouts } = batch;
        let mut table = memory.extras.clone();
        let first_bag = table.dims()[0];
        if !bags.is_empty() {
            table = Tensor::cat(
                vec![table, self.bags.forward(matrix(bags, 2 * self.width, &self.device))],
                0,
            );
        }
        let extras = extras.iter().map(|extra| match *extra {
            Extra::None => 0,
            Extra::Summary(text) => 1 + text.0,
            Extra::Bags(bag) => first_bag + bag,
        });
        let features =
            matrix(features.iter().flat_map(|row| row.0).collect(), FEATURES, &self.device);
        let x = matrix(words, self.width, &self.device)
            + self.features.forward(features.clone())
            + take(table, extras);
        let hidden = self.bert.forward(x, &places, plan, &memory.layers).hidden;
        // Features are few and small, so their weights would otherwise move too slowly.
        let unary = self.unary.forward(hidden.clone()) + self.shortcut.forward(features * 4.0);

        // Frames are padded to one shape with row 0, whose scores nothing reads.
        let most = |count: fn(&Layout) -> usize| layouts.iter().map(count).fold(1, usize::max);
        let scores = Scores {
            slots: most(|l| l.slots.len()),
            longest: most(|l| l.rows.len()).next_multiple_of(BUCKET),
            rows: places.len(),
        };
        let slots = layouts
            .iter()
            .flat_map(|l| (0..scores.slots).map(|i| l.slots.get(i).map_or(0, |slot| slot.row)));
        let rows = layouts
            .iter()
            .flat_map(|l| (0..scores.longest).map(|i| l.rows.clone().nth(i).unwrap_or(0)));
        let slots = take(hidden.clone(), slots);
        let own = slots.clone().unsqueeze_dim::<3>(1) * LIKENESS;
        let queries =
            self.pair.forward(slots).reshape([layouts.len() * scores.slots, PAIR, self.width])
                + own;
        let queries = queries.reshape([layouts.len(), scores.slots * PAIR, self.width]);
        let keys = take(hidden, rows).reshape([layouts.len(), scores.longest, self.width]);
        let pairs = queries.matmul(keys.swap_dims(1, 2)) / (self.width as f32).sqrt();
        (Tensor::cat(vec![unary.flatten::<1>(0, 1), pairs.flatten::<1>(0, 2)], 0), scores, layouts)
    }
}
