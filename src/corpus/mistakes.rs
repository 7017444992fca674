//! Where each dialogue first goes wrong.

use std::collections::BTreeMap;

use serde::Serialize;

use super::metrics::{Matching, Pair};
use super::{Corpus, Predictions};
use crate::{Result, Slot};

/// The first turn of a dialogue after which a slot is wrong.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mistake {
    /// The dialogue's identifier.
    pub dialogue: String,
    /// The position in its turns.
    pub turn: usize,
    /// What the system said before.
    pub system: String,
    /// What the user said.
    pub user: String,
    /// The service.
    pub service: String,
    /// For each wrong slot, its label and its prediction.
    pub slots: BTreeMap<String, [Vec<String>; 2]>,
}

impl Corpus {
    /// The first wrong turn of each dialogue that has one, by fuzzy matching.
    ///
    /// # Errors
    ///
    /// As for [`Corpus::score`].
    pub fn mistakes(&self, predictions: &Predictions) -> Result<Vec<Mistake>> {
        let mistake = |pair: &Pair<'_>| {
            let wrong = pair
                .service
                .slots
                .iter()
                .filter(|slot| pair.slot_score(slot, Matching::Fuzzy) < 1.0);
            let both = |slot: &Slot| {
                (
                    slot.name.clone(),
                    [pair.gold, pair.predicted].map(|state| state.values(&slot.name).to_vec()),
                )
            };
            let slots: BTreeMap<_, _> = wrong.map(both).collect();
            let before = pair.dialogue.turns[..pair.turn]
                .last()
                .filter(|turn| turn.speaker == super::sgd::Speaker::System);
            (!slots.is_empty()).then(|| Mistake {
                dialogue: pair.dialogue.dialogue_id.clone(),
                turn: pair.turn,
                system: before.map(|turn| turn.utterance.clone()).unwrap_or_default(),
                user: pair.dialogue.turns[pair.turn].utterance.clone(),
                service: pair.service.name.clone(),
                slots,
            })
        };
        let pairs = self.pairs(predictions)?;
        Ok(pairs
            .chunk_by(|a, b| a.index == b.index)
            .filter_map(|pairs| pairs.iter().find_map(mistake))
            .collect())
    }
}
