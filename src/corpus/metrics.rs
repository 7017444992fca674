//! The four metrics of DSTC8 track 4.

use std::collections::BTreeMap;

use difflib::sequencematcher::SequenceMatcher;
use serde::Serialize;

use super::sgd::State;
use super::{Corpus, Predictions};
use crate::error::InFile;
use crate::{Error, Result, Schema, Service, Slot, Update};

/// How a free-form value is compared with its label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matching {
    /// With partial credit, as in the official scorer.
    Fuzzy,
    /// Right or wrong.
    Exact,
}

/// Means over frames, in percent.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Metrics {
    /// How many frames were scored.
    pub frames: usize,
    /// Active intent accuracy.
    pub intent: f64,
    /// Requested slots F1.
    pub requested_f1: f64,
    /// Accuracy on the slots that should have a value. `None` if no slot should.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub average_goal: Option<f64>,
    /// Accuracy on all of a frame's slots at once.
    pub joint_goal: f64,
}

/// Metrics by group of frames. A group with no frames is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Every frame.
    pub all: Metrics,
    /// The services that were trained on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seen: Option<Metrics>,
    /// The others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unseen: Option<Metrics>,
    /// Each service, by name.
    #[serde(flatten)]
    pub services: BTreeMap<String, Metrics>,
}

/// A labelled frame beside its prediction.
pub(super) struct Pair<'a> {
    /// The dialogue's position in the corpus.
    pub index: usize,
    pub dialogue: &'a super::sgd::Dialogue,
    pub turn: usize,
    pub service: &'a Service,
    pub gold: &'a State,
    pub predicted: &'a State,
    pub update: &'a Update,
}

impl Pair<'_> {
    pub fn slot_score(&self, slot: &Slot, matching: Matching) -> f64 {
        let (gold, predicted) = (self.gold.values(&slot.name), self.predicted.values(&slot.name));
        let score = |gold: &String, predicted: &String| match matching {
            Matching::Fuzzy if slot.members.is_none() => similarity(gold, predicted),
            _ => f64::from(gold == predicted),
        };
        let best =
            |predicted: &String| gold.iter().map(|gold| score(gold, predicted)).fold(0.0, f64::max);
        match (gold, predicted) {
            ([], _) | (_, []) => f64::from(gold.len() == predicted.len()),
            _ if slot.is_list => {
                f64::from(gold.len() == predicted.len())
                    * predicted.iter().map(best).product::<f64>()
            }
            ([gold, ..], [predicted, ..]) if slot.members.is_some() => score(gold, predicted),
            (_, [predicted, ..]) => best(predicted),
        }
    }

    fn metrics(&self, matching: Matching) -> Metrics {
        let scores = self.service.slots.iter().map(|slot| (slot, self.slot_score(slot, matching)));
        let scores: Vec<(&Slot, f64)> = scores.collect();
        let filled =
            scores.iter().filter(|(slot, _)| self.gold.slot_values.contains_key(&slot.name));
        let (asked, found) = (&self.gold.requested_slots, &self.predicted.requested_slots);
        let both = found.iter().filter(|slot| asked.contains(slot)).count();
        Metrics {
            frames: 1,
            intent: f64::from(self.gold.active_intent == self.predicted.active_intent),
            requested_f1: match asked.len() + found.len() {
                0 => 1.0,
                total => 2.0 * both as f64 / total as f64,
            },
            average_goal: mean(filled.map(|&(_, score)| score)),
            joint_goal: scores.iter().map(|(_, score)| score).product(),
        }
    }
}

pub(super) fn mean(numbers: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = numbers.into_iter().fold((0.0, 0), |(sum, count), x| (sum + x, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

fn percentages<'a>(frames: impl Iterator<Item = &'a Metrics> + Clone) -> Option<Metrics> {
    let percent =
        |get: fn(&Metrics) -> Option<f64>| mean(frames.clone().filter_map(get)).map(|x| 100.0 * x);
    Some(Metrics {
        frames: frames.clone().count(),
        intent: percent(|m| Some(m.intent))?,
        requested_f1: percent(|m| Some(m.requested_f1))?,
        average_goal: percent(|m| m.average_goal),
        joint_goal: percent(|m| Some(m.joint_goal))?,
    })
}

/// The official fuzzy score: difflib's ratio between the sorted words, to two decimals.
fn similarity(gold: &str, predicted: &str) -> f64 {
    let sorted_words = |text: &str| -> Vec<char> {
        let kept = text.chars().filter(|c| !('\u{80}'..='\u{ff}').contains(c));
        let spaced: String =
            kept.map(|c| if c.is_alphanumeric() || c == '_' { c } else { ' ' }).collect();
        let lower = spaced.to_lowercase();
        let mut words: Vec<&str> = lower.split_whitespace().collect();
        words.sort_unstable();
        words.join(" ").chars().collect()
    };
    let (a, b) = (sorted_words(gold), sorted_words(predicted));
    if a == b {
        return 1.0;
    }
    let matched: usize =
        SequenceMatcher::new(&a, &b).get_matching_blocks().iter().map(|block| block.size).sum();
    (100.0 * (2.0 * matched as f64 / (a.len() + b.len()) as f64)).round_ties_even() / 100.0
}

impl Corpus {
    pub(super) fn pairs<'a>(&'a self, predictions: &'a Predictions) -> Result<Vec<Pair<'a>>> {
        let foreign = || Error::Data("the predictions are for another corpus".into());
        let mut predicted = predictions.dialogues().zip(&predictions.updates);
        let mut pairs = Vec::new();
        for (index, (path, dialogue)) in self.dialogues().enumerate() {
            let (predicted, updates) = predicted
                .next()
                .filter(|(p, _)| p.dialogue_id == dialogue.dialogue_id)
                .ok_or_else(foreign)?;
            let turns = dialogue.turns.iter().zip(&predicted.turns).enumerate();
            let turns = turns.filter(|(_, (gold, _))| gold.speaker == super::sgd::Speaker::User);
            for ((turn, (gold, predicted)), update) in turns.zip(updates) {
                for frame in &gold.frames {
                    let pair = || {
                        let unlisted = || {
                            Error::Data(format!(
                                "`{}` is not among the dialogue's services",
                                frame.service
                            ))
                        };
                        let found = predicted
                            .frames
                            .iter()
                            .find(|f| f.service == frame.service)
                            .ok_or_else(unlisted)?;
                        let (service, gold) =
                            (self.schema().service(&frame.service)?, frame.labelled_state()?);
                        Ok(Pair {
                            index,
                            dialogue,
                            turn,
                            service,
                            gold,
                            predicted: found.labelled_state()?,
                            update,
                        })
                    };
                    pairs.push(pair().map_err(|cause| dialogue.fault(turn, cause)).in_file(path)?);
                }
            }
        }
        Ok(pairs)
    }

    /// Scores predictions against the labels. The services of `seen` count as trained on.
    ///
    /// # Errors
    ///
    /// [`Error::File`] if a user's frame has no state, and [`Error::Data`] if there are no frames.
    pub fn score(
        &self,
        predictions: &Predictions,
        seen: Option<&Schema>,
        matching: Matching,
    ) -> Result<Report> {
        let mut by_service: BTreeMap<&str, Vec<Metrics>> = BTreeMap::new();
        for pair in self.pairs(predictions)? {
            by_service.entry(&pair.service.name).or_default().push(pair.metrics(matching));
        }
        let is_seen = |name: &str| seen.is_some_and(|seen| seen.service(name).is_ok());
        let group = |wanted: &dyn Fn(&str) -> bool| {
            percentages(
                by_service.iter().filter(|(name, _)| wanted(name)).flat_map(|(_, frames)| frames),
            )
        };
        let service = |(name, frames): (&&str, &Vec<Metrics>)| {
            Some((name.to_string(), percentages(frames.iter())?))
        };
        Ok(Report {
            all: group(&|_| true)
                .ok_or_else(|| Error::Data("there are no labelled frames to score".into()))?,
            seen: group(&is_seen),
            unseen: group(&|name| !is_seen(name)),
            services: by_service.iter().filter_map(service).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::similarity;

    /// The expected scores are from Python's difflib.
    #[test]
    fn similarity_is_the_official_one() {
        assert_eq!(similarity("March 5th", "5TH, march"), 1.0);
        assert_eq!(similarity("Café Rouge", "Caf Rouge"), 1.0);
        assert_eq!(similarity("the old pier", "old pier"), 0.8);
        assert_eq!(similarity("7 pm", "half past 7"), 0.4);
        assert_eq!(similarity("noon", "?"), 0.0);
    }
}
