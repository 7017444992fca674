//! From evidence to changes of state. Nothing here knows a model.
//!
//! [`SppdPolicy`] is the published one, made of [`algorithm1`], [`retrieve`] and [`carry_over`].
//! [`DefaultPolicy`] extends it with a backend's scores for each source of a value.
//! [`AccumulatingPolicy`] is GOLOMB's.

mod accumulating;
mod algorithm1;
mod carryover;
mod default;
mod lists;
mod retrieval;
mod sppd;
#[cfg(test)]
mod testing;

use std::sync::Arc;

pub use accumulating::AccumulatingPolicy;
pub use algorithm1::{Outcome, algorithm1};
pub use carryover::{Carryover, carry_over};
pub use default::DefaultPolicy;
pub use retrieval::{Retrieval, retrieve};
pub use sppd::SppdPolicy;

use crate::{Content, Evidence, Frame, Source, Speaker, Value};

/// Decides what a turn does to one service. `examples/custom.rs` shows how to write one.
pub trait StatePolicy: Send + Sync {
    /// The evidence has an entry for each of the service's intents and slots. The tracker checks
    /// the decision against the schema before it applies any of it.
    fn decide(&self, frame: &Frame<'_>, evidence: &Evidence) -> Decision;
}

impl<T: StatePolicy + ?Sized> StatePolicy for Arc<T> {
    fn decide(&self, frame: &Frame<'_>, evidence: &Evidence) -> Decision {
        T::decide(self, frame, evidence)
    }
}

/// What a turn does to one service.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// The active intent after the turn.
    pub intent: Option<String>,
    /// The slots that the user asks about.
    pub requested: Vec<String>,
    /// The slots to set or clear.
    pub edits: Vec<Edit>,
    /// The estimated probability that all of this is right, what was left alone included.
    pub confidence: f32,
}

impl Decision {
    /// The likeliest intent and the slots that are likelier requested than not, with no edits.
    pub fn new(frame: &Frame<'_>, evidence: &Evidence) -> Self {
        let none = (None, 1.0 - evidence.intents.iter().sum::<f32>());
        let intents = frame.service.intents.iter().map(Some).zip(evidence.intents.iter().copied());
        let (intent, confidence) =
            intents.fold(none, |best, next| if next.1 > best.1 { next } else { best });
        let slots = frame.service.slots.iter().zip(&evidence.slots);
        Self {
            intent: intent.map(|intent| intent.name.clone()),
            requested: slots
                .filter(|(_, e)| e.requested > 0.5)
                .map(|(s, _)| s.name.clone())
                .collect(),
            edits: Vec::new(),
            confidence,
        }
    }
}

/// A new value for a slot, or none.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edit {
    /// The slot's name.
    pub slot: String,
    /// `None` clears the slot.
    pub value: Option<Value>,
    /// Values that were nearly chosen, best first.
    pub runners_up: Vec<Value>,
}

impl Edit {
    /// Sets a slot, or with `None` clears it.
    pub fn new(slot: impl Into<String>, value: impl Into<Option<Value>>) -> Self {
        Self { slot: slot.into(), value: value.into(), runners_up: Vec::new() }
    }
}

fn dontcare(frame: &Frame<'_>, confidence: f32) -> Value {
    let source = Source::Member { turn: frame.turn(), speaker: Speaker::User };
    Value::new(Content::DontCare, source, confidence)
}
