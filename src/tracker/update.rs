//! What a turn changed.

use serde::Serialize;

use crate::Value;

/// What a turn did.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Update {
    pub(super) turn: u32,
    pub(super) services: Vec<ServiceUpdate>,
    pub(super) changes: Vec<Change>,
    pub(super) confidence: f32,
}

impl Update {
    /// The turn's number, from 0.
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// The services that the turn concerned, the main one first. Empty for small talk.
    pub fn services(&self) -> &[ServiceUpdate] {
        &self.services
    }

    /// The slots whose values changed.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// The estimated probability that the whole turn was read right. When it is low, ask the user
    /// to confirm, or hand the turn to something stronger.
    pub fn confidence(&self) -> f32 {
        self.confidence
    }
}

/// A service that a turn concerned.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ServiceUpdate {
    /// The service's name.
    pub service: String,
    /// The active intent after the turn.
    pub intent: Option<String>,
    /// The active intent before it.
    pub previous_intent: Option<String>,
    /// The slots that the user asked about.
    pub requested: Vec<String>,
}

/// A slot whose value changed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The service's name.
    pub service: String,
    /// The slot's name.
    pub slot: String,
    /// The new value, or `None` if the slot was cleared.
    pub value: Option<Value>,
    /// The value before.
    pub previous: Option<Value>,
    /// Values that were nearly chosen instead, best first.
    pub runners_up: Vec<Value>,
}

impl std::fmt::Display for Change {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.value {
            Some(value) => write!(f, "{}.{} = {value}", self.service, self.slot),
            None => write!(f, "{}.{} cleared", self.service, self.slot),
        }
    }
}
