//! What a backend and a policy are shown.

use std::cmp::Reverse;
use std::sync::Arc;

use super::{Proposal, Reading};
use crate::{
    DialogueState, Schema, Service, ServiceState, Slot, Source, Speaker, SystemAct, SystemTurn,
    Value,
};

/// How many of the newest values of other services can be carried over.
const CANDIDATES: usize = 24;

/// A value of another service, which a slot may carry over.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Candidate<'a> {
    /// The service that holds it.
    pub service: &'a Arc<Service>,
    /// The slot that holds it.
    pub slot: &'a Slot,
    /// That slot's position in its service.
    pub position: usize,
    /// Its text.
    pub text: &'a str,
    /// `User` if it is in that service's state, `System` if only the system said it.
    pub speaker: Speaker,
    /// The turn in which it was recorded.
    pub turn: u32,
}

impl Candidate<'_> {
    /// The value that a slot holds after carrying this one over.
    pub fn carried(&self, confidence: f32) -> Value {
        let (service, slot) = (self.service.name.clone(), self.slot.name.clone());
        Value::new(self.text, Source::Carried { service, slot }, confidence)
    }
}

/// One user turn, as it bears on one service.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// The service.
    pub service: &'a Arc<Service>,
    /// The user's words.
    pub utterance: &'a str,
    /// What the user is replying to.
    pub system: &'a SystemTurn,
    /// The state before the user's turn, with the system's values up to and in `system`.
    pub dialogue: &'a DialogueState,
    /// Values of other services, newest first.
    pub candidates: Vec<Candidate<'a>>,
}

impl<'a> Frame<'a> {
    pub(crate) fn new(
        schema: &'a Schema,
        service: &'a Arc<Service>,
        utterance: &'a str,
        system: &'a SystemTurn,
        dialogue: &'a DialogueState,
    ) -> Self {
        let mut candidates = Vec::new();
        for (name, state) in dialogue.services().filter(|(name, _)| *name != service.name) {
            let Ok(service) = schema.service(name) else { continue };
            for (position, slot) in service.slots.iter().enumerate() {
                let Some(record) = state.slots.get(&slot.name) else { continue };
                let held = [
                    (&record.current, Speaker::User),
                    (&record.finished, Speaker::User),
                    (&record.mention, Speaker::System),
                ];
                candidates.extend(held.into_iter().find_map(|(dated, speaker)| {
                    let dated = dated.as_ref()?;
                    let (text, turn) = (dated.value.text()?, dated.turn);
                    Some(Candidate { service, slot, position, text, speaker, turn })
                }));
            }
        }
        candidates.sort_by_key(|candidate| Reverse(candidate.turn));
        candidates.truncate(CANDIDATES);
        Self { service, utterance, system, dialogue, candidates }
    }

    /// The number of this turn, from 0.
    pub fn turn(&self) -> u32 {
        self.dialogue.turns()
    }

    /// The service's state before this turn.
    pub fn state(&self) -> &'a ServiceState {
        self.dialogue.service(&self.service.name)
    }

    /// The system's acts about this service.
    pub fn acts(&self) -> impl Iterator<Item = &'a SystemAct> + Clone + use<'a> {
        let name = &self.service.name;
        self.system.acts.iter().filter(move |act| act.service == *name)
    }

    /// The value that a proposal stands for, or `None` if it points at nothing that `slot` can
    /// hold. This is the only way from evidence to text, so a backend cannot invent a value.
    pub fn value(&self, slot: &Slot, proposal: &Proposal) -> Option<Value> {
        let turn = self.turn();
        let (text, source) = match proposal.reading.clone() {
            Reading::Span { speaker, range } => {
                let text = match speaker {
                    Speaker::User => self.utterance,
                    Speaker::System => &self.system.text,
                };
                (text.get(range.clone())?, Source::Span { turn, speaker, range })
            }
            Reading::Member { speaker, index } => {
                let member = slot.members.as_ref()?.get(index)?;
                (member.as_str(), Source::Member { turn, speaker })
            }
            Reading::ActValue { act, index } => {
                let value = self.system.acts.get(act)?.values.get(index)?;
                (value.as_str(), Source::SystemAct { turn })
            }
        };
        Some(Value::new(slot.admit(text)?, source, proposal.probability))
    }
}
