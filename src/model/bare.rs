//! The bundled encoder without inputs or heads, so that `benches/encoder.rs` can time it beside
//! other runtimes. It is no part of the public API.

use rayon::prelude::*;

use super::bert::{BERT, Bert, Place};
use super::file::ModelFile;
use super::ops::{Plan, View, floats, matrix};
use super::params::Stored;
use super::{bundled_bytes, thread_pool};
use crate::Result;

/// Returns a function that encodes so many sequences of so many tokens, each in its own pass as
/// the tracker does.
pub fn bare_encoder(threads: usize) -> Result<impl Fn(usize, usize) -> Result<()>> {
    let ModelFile { config, weights, .. } = ModelFile::from_bytes(&bundled_bytes())?;
    let (device, width) = (burn::tensor::Device::flex(), config.encoder.hidden_size);
    let bert = Bert::new(BERT, &config.encoder, &mut Stored { weights, device: &device })?;
    let pool = thread_pool(threads)?;
    Ok(move |sequences: usize, tokens: usize| {
        let encode = |_| {
            let words = (0..tokens * width).map(|i| (i % 97) as f32 / 970.0 - 0.05).collect();
            let places: Vec<_> =
                (0..tokens).map(|position| Place { position, segment: 0 }).collect();
            let mut plan = Plan::default();
            plan.add(&[View::alone(0..tokens)]);
            floats(bert.forward(matrix(words, width, &device), &places, plan, &[]).hidden).map(drop)
        };
        pool.install(|| (0..sequences).into_par_iter().try_for_each(encode))
    })
}
