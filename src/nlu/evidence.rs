//! What a backend finds in a frame.

use std::ops::Range;

use super::Frame;
use crate::{Error, Result, Service, Speaker};

/// Where a value is to be found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reading {
    /// In the text of this exchange.
    Span {
        /// Whose text.
        speaker: Speaker,
        /// Which bytes.
        range: Range<usize>,
    },
    /// Among the slot's members.
    Member {
        /// Whose words imply it.
        speaker: Speaker,
        /// The position in [`Slot::members`](crate::Slot::members).
        index: usize,
    },
    /// Among the values of one of this exchange's system acts.
    ActValue {
        /// The position in [`SystemTurn::acts`](crate::SystemTurn::acts).
        act: usize,
        /// The position in that act's values.
        index: usize,
    },
}

/// A possible value of a slot.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    /// Where it is.
    pub reading: Reading,
    /// The probability that it is given here, for this slot.
    pub probability: f32,
}

/// What a turn does to a slot, as probabilities that sum to 1. The default is "unchanged".
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Status {
    /// Nothing: SPPD's "none".
    pub unchanged: f32,
    /// It gets a value, from this turn or from earlier.
    pub active: f32,
    /// Any value will do.
    pub dontcare: f32,
    /// Its value is taken back.
    pub cleared: f32,
}

impl Status {
    /// A slot that gets a value with this probability, and is otherwise unchanged.
    pub fn active(probability: f32) -> Self {
        Self { unchanged: 1.0 - probability, active: probability, dontcare: 0.0, cleared: 0.0 }
    }
}

impl Default for Status {
    fn default() -> Self {
        Self::active(0.0)
    }
}

/// The shares of [`Status::active`] that go to values from before the user's words.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sources {
    /// The probability that the slot takes the system's newest value for it.
    pub system: f32,
    /// The probability that it takes each of [`Frame::candidates`].
    pub carried: Vec<f32>,
}

/// What a turn says about one slot. The default says nothing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SlotEvidence {
    /// The probability that the user asks about the slot.
    pub requested: f32,
    /// What happens to its value.
    pub status: Status,
    /// Values given in this turn, best first; empty where "no value" is the best reading. For a
    /// list slot, each is an item to add, with a probability of its own.
    pub values: Vec<Proposal>,
    /// For a list slot, the probability that each present item stays. Items past the end stay.
    pub kept: Vec<f32>,
    /// The probability that each of [`Frame::candidates`] is from a slot related to this one.
    pub related: Vec<f32>,
    /// Scores for retrieval and carryover, from a backend that has them.
    pub sources: Option<Sources>,
    /// The value that the system's text gave the slot, where the turn has no acts.
    pub mention: Option<Proposal>,
}

/// What a turn says about one service.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evidence {
    /// The probability that the turn concerns the service. All else assumes that it does.
    pub relevance: f32,
    /// The probability of each of the service's intents. What is left of 1 goes to no intent.
    pub intents: Vec<f32>,
    /// The evidence for each of the service's slots.
    pub slots: Vec<SlotEvidence>,
}

impl Evidence {
    /// Evidence to fill in: the turn concerns `service`, has no intent and changes no slot.
    pub fn new(service: &Service) -> Self {
        Self {
            relevance: 1.0,
            intents: vec![0.0; service.intents.len()],
            slots: vec![SlotEvidence::default(); service.slots.len()],
        }
    }

    /// Checks that the evidence has the frame's shape, and holds probabilities.
    pub(crate) fn check(&self, frame: &Frame<'_>) -> Result<()> {
        let service = frame.service;
        let fault = |cause| Error::backend(format!("the evidence for `{}` {cause}", service.name));
        if self.intents.len() != service.intents.len() || self.slots.len() != service.slots.len() {
            return Err(fault("does not have one entry for each intent and slot"));
        }
        let mut numbers = vec![self.relevance];
        numbers.extend(&self.intents);
        for slot in &self.slots {
            let Status { unchanged, active, dontcare, cleared } = slot.status;
            numbers.extend([slot.requested, unchanged, active, dontcare, cleared]);
            numbers.extend(slot.values.iter().chain(&slot.mention).map(|p| p.probability));
            numbers.extend(slot.kept.iter().chain(&slot.related));
            if let Some(sources) = &slot.sources {
                numbers.extend(sources.carried.iter().chain([&sources.system]));
            }
        }
        // Sums of probabilities overshoot by rounding.
        if numbers.iter().all(|p| (-1e-3..=1.001).contains(p)) {
            Ok(())
        } else {
            Err(fault("holds a number that is no probability"))
        }
    }
}
