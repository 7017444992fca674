//! Encoders with one dense layer on top, which gives every head's score for every token.

use std::sync::Arc;

use burn::tensor::Tensor;
use rayon::prelude::*;

use super::sheet::{HEADS, Row, Sequence, Sheet};
use super::sppd::Task;
use crate::Result;
use crate::model::System;
use crate::model::bert::{BERT, Bert, Place};
use crate::model::file::Config;
use crate::model::lexicon::Lexicon;
use crate::model::ops::{Linear, Plan, View, matrix, take};
use crate::model::params::Params;

/// What each of a system's encoders is called in its file.
pub(crate) fn encoder_names(system: System) -> Vec<String> {
    match system {
        System::Sppd => Task::NAMES.map(|task| format!("{BERT}.{task}")).into(),
        _ => vec![BERT.into()],
    }
}

pub(crate) struct Scorer {
    encoders: Vec<Bert>,
    heads: Linear,
}

impl Scorer {
    pub fn new(config: &Config, params: &mut dyn Params) -> Result<Self> {
        let names = encoder_names(config.system);
        let encoders = names.iter().map(|name| Bert::new(name, &config.encoder, params));
        Ok(Self {
            encoders: encoders.collect::<Result<_>>()?,
            heads: params.small_linear("heads.tokens", config.encoder.hidden_size, HEADS)?,
        })
    }

    /// Scores a sheet that is not empty, in passes of about `pass_rows` rows.
    pub fn score(&self, lexicon: &Lexicon, sheet: &Sheet, pass_rows: usize) -> Tensor<1> {
        let mut sorted: Vec<&(Row, Arc<Sequence>)> = sheet.sequences.iter().collect();
        sorted.sort_by_key(|(_, sequence)| sequence.encoder);
        let mut passes: Vec<Vec<&Sequence>> = Vec::new();
        let (mut order, mut done, mut pass_start) = (vec![0; sheet.rows()], 0, 0);
        for (row, sequence) in sorted {
            match passes.last_mut() {
                Some(pass)
                    if pass[0].encoder == sequence.encoder && done - pass_start < pass_rows =>
                {
                    pass.push(sequence);
                }
                _ => {
                    passes.push(vec![sequence]);
                    pass_start = done;
                }
            }
            for place in &mut order[row.0..][..sequence.pieces.len()] {
                (*place, done) = (done, done + 1);
            }
        }
        let scores = passes.par_iter().map(|pass| self.pass(lexicon, pass)).collect();
        take(Tensor::cat(scores, 0), order).flatten(0, 1)
    }

    /// Scores sequences that share an encoder.
    fn pass(&self, lexicon: &Lexicon, sequences: &[&Sequence]) -> Tensor<2> {
        let (mut words, mut places, mut plan) = (Vec::new(), Vec::new(), Plan::default());
        for Sequence { pieces, second, .. } in sequences {
            plan.add(&[View::alone(places.len()..places.len() + pieces.len())]);
            for (position, &id) in pieces.iter().enumerate() {
                lexicon.push_bag(&[id], &mut words);
                places.push(Place { position, segment: usize::from(position >= *second) });
            }
        }
        let words = matrix(words, lexicon.width(), &self.heads.bias.device());
        let encoder = &self.encoders[sequences[0].encoder];
        self.heads.forward(encoder.forward(words, &places, plan, &[]).hidden)
    }
}
