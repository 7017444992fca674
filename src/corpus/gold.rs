//! A backend that reads a dialogue's labels, to measure a policy alone.

use super::labels::Label;
use super::predict::{PredictOptions, Predictions};
use super::{Corpus, sgd};
use crate::{Error, Evidence, Frame, NluBackend, Proposal, Reading, Result, Slot, SlotEvidence};
use crate::{Speaker, StatePolicy, Status, Tracker, Value};

impl Corpus {
    /// Predicts with perfect evidence: statuses, the user's spans, the members that the user
    /// gives, and which values of other services are related. What is then wrong is the policy's.
    ///
    /// # Errors
    ///
    /// As for [`Corpus::predict`].
    pub fn predict_from_gold(&self, policy: impl StatePolicy + 'static) -> Result<Predictions> {
        let policy = std::sync::Arc::new(policy);
        let start = |_, dialogue: &sgd::Dialogue| {
            let turns = dialogue.turns.iter().filter(|turn| turn.speaker == sgd::Speaker::User);
            let backend = Gold(turns.map(|turn| turn.frames.clone()).collect());
            Tracker::new(backend, self.schema().clone()).with_policy(policy.clone())
        };
        Ok(self.predict_with(1, &start, PredictOptions::default(), &mut |_| {})?.remove(0))
    }
}

/// The frames of each user turn.
struct Gold(Vec<Vec<sgd::Frame>>);

impl NluBackend for Gold {
    fn read(&self, frames: &[Frame<'_>]) -> Result<Vec<Evidence>> {
        frames.iter().map(|frame| self.evidence(frame)).collect()
    }
}

impl Gold {
    fn evidence(&self, frame: &Frame<'_>) -> Result<Evidence> {
        let mut labelled = self.0.get(frame.turn() as usize).into_iter().flatten();
        let gold = labelled.find(|gold| gold.service == frame.service.name);
        let gold = gold.ok_or_else(|| Error::backend("the turn has no labels"))?;
        let state = gold.labelled_state()?;
        let slot = |slot: &Slot| SlotEvidence {
            requested: f32::from(state.requested_slots.contains(&slot.name)),
            ..slot_evidence(frame, slot, &Label::new(frame, slot, gold))
        };
        Ok(Evidence {
            relevance: 1.0,
            intents: frame
                .service
                .intents
                .iter()
                .map(|i| f32::from(state.intent() == Some(&i.name)))
                .collect(),
            slots: frame.service.slots.iter().map(slot).collect(),
        })
    }
}

fn slot_evidence(frame: &Frame<'_>, slot: &Slot, label: &Label<'_>) -> SlotEvidence {
    let none = Status { unchanged: 0.0, ..Status::default() };
    let status = match label.values {
        _ if label.is_unchanged => return SlotEvidence::default(),
        _ if label.is_dontcare() => Status { dontcare: 1.0, ..none },
        [] => Status { cleared: 1.0, ..none },
        _ => Status::active(1.0),
    };
    let accepts = |value: &Value| label.accepts(&value.to_string());
    let related: Vec<f32> =
        frame.candidates.iter().map(|c| f32::from(label.accepts(c.text))).collect();
    // A member that the system offered is left to retrieval, as a free-form value is.
    let is_offered = !slot.is_list
        && frame.state().system_value(&slot.name).is_some_and(|(value, _)| accepts(value));
    let members = slot
        .members
        .iter()
        .flatten()
        .enumerate()
        .filter(|(_, member)| !is_offered && label.accepts(member));
    let speaker = Speaker::User;
    let readings = members
        .map(|(index, _)| Reading::Member { speaker, index })
        .chain(label.spans.iter().map(|range| Reading::Span { speaker, range: range.clone() }));
    let held = frame.state().value(&slot.name).map(Value::items).unwrap_or_default();
    SlotEvidence {
        status,
        values: readings.map(|reading| Proposal { reading, probability: 1.0 }).collect(),
        kept: held.iter().map(|item| f32::from(accepts(item))).collect(),
        related,
        ..SlotEvidence::default()
    }
}
