//! How far the tracker's confidences can be trusted.

use std::collections::HashMap;

use serde::Serialize;

use super::metrics::{Matching, Pair, mean};
use super::{Corpus, Predictions};
use crate::{Result, Slot};

const BINS: usize = 10;

/// How well confidence tells right from wrong, in percent.
///
/// A value is right if it matches its label, ignoring letter case, punctuation and word order. A
/// frame is right if it leaves no slot newly wrong, so that an earlier turn's error counts once.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Calibration {
    /// The expected calibration error of new values, over ten equal bins.
    pub value_error: f64,
    /// The same for whole turns.
    pub turn_error: f64,
    /// The share of frames that are right.
    pub turn_accuracy: f64,
    /// That share without the least sure tenth.
    pub turn_accuracy_of_surest: f64,
}

#[derive(Clone, Copy)]
struct Guess {
    confidence: f64,
    is_right: bool,
}

fn error(guesses: &[Guess]) -> f64 {
    let mut gaps = [0.0; BINS];
    for guess in guesses {
        let bin = ((guess.confidence * BINS as f64) as usize).min(BINS - 1);
        gaps[bin] += guess.confidence - f64::from(guess.is_right);
    }
    100.0 * gaps.iter().map(|gap| gap.abs()).sum::<f64>() / guesses.len().max(1) as f64
}

fn accuracy(guesses: &[Guess]) -> f64 {
    100.0 * mean(guesses.iter().map(|guess| f64::from(guess.is_right))).unwrap_or(0.0)
}

impl Corpus {
    /// Measures the confidences of predictions against the labels.
    ///
    /// # Errors
    ///
    /// As for [`Corpus::score`].
    pub fn calibration(&self, predictions: &Predictions) -> Result<Calibration> {
        let pairs = self.pairs(predictions)?;
        let (mut values, mut turns) = (Vec::new(), Vec::new());
        let mut last: HashMap<(usize, &str), &Pair<'_>> = HashMap::new();
        for pair in &pairs {
            let is_right = |slot: &Slot| pair.slot_score(slot, Matching::Fuzzy) == 1.0;
            for change in
                pair.update.changes().iter().filter(|change| change.service == pair.service.name)
            {
                let is_right = is_right(pair.service.slot(&change.slot)?);
                values.extend(
                    change
                        .value
                        .as_ref()
                        .map(|value| Guess { confidence: value.confidence.into(), is_right }),
                );
            }
            let before = last.insert((pair.index, &pair.service.name), pair);
            let is_inherited = |slot: &Slot| {
                before.is_some_and(|before| {
                    before.slot_score(slot, Matching::Fuzzy) < 1.0
                        && before.predicted.values(&slot.name) == pair.predicted.values(&slot.name)
                })
            };
            let is_right =
                pair.service.slots.iter().all(|slot| is_right(slot) || is_inherited(slot));
            turns.push(Guess { confidence: pair.update.confidence().into(), is_right });
        }
        turns.sort_by(|a, b| a.confidence.total_cmp(&b.confidence));
        Ok(Calibration {
            value_error: error(&values),
            turn_error: error(&turns),
            turn_accuracy: accuracy(&turns),
            turn_accuracy_of_surest: accuracy(&turns[turns.len() / 10..]),
        })
    }
}
