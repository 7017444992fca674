//! Storing a dialogue, and taking it up again.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Tracker;
use crate::dialogue::SlotRecord;
use crate::{DialogueState, Error, Result, Schema, Service, ServiceState, Slot};

/// All that a [`Tracker`] knows about its dialogue, for any serde format.
///
/// It holds slot values, but no whole utterances, no schema and no model. Later releases read it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    version: Version,
    state: DialogueState,
    history: VecDeque<DialogueState>,
}

/// The format's version. It comes first, so that it is the first thing to be refused.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
struct Version;

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        1
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        if version == u32::from(Self) {
            return Ok(Self);
        }
        Err(format!("the snapshot has format version {version}, which needs a newer sppd-dst"))
    }
}

impl Snapshot {
    /// The stored state, which can be read whatever has become of the schema.
    pub fn dialogue(&self) -> &DialogueState {
        &self.state
    }
}

impl Tracker {
    /// Copies the dialogue, with the turns that can be undone.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { version: Version, state: self.state.clone(), history: self.history.clone() }
    }

    /// Takes up a stored dialogue in place of this one. The schema may have gained items, and its
    /// descriptions may have changed.
    ///
    /// # Errors
    ///
    /// [`Error::Snapshot`], naming each thing that the schema no longer has room for.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let mut restored = self.new_dialogue();
        let misfits = restored.restore_what_fits(snapshot);
        if !misfits.is_empty() {
            return Err(Error::Snapshot(misfits));
        }
        *self = restored;
        Ok(())
    }

    /// As [`Tracker::restore`], but leaves out what does not fit and returns a line on each. Move
    /// the rest by hand, from [`Snapshot::dialogue`] with [`Tracker::set`].
    #[must_use = "it lists what was left out"]
    pub fn restore_what_fits(&mut self, snapshot: &Snapshot) -> Vec<String> {
        let mut misfits = Misfits::default();
        self.state = misfits.dialogue(&self.schema, &snapshot.state);
        self.history =
            snapshot.history.iter().map(|state| misfits.dialogue(&self.schema, state)).collect();
        let mut later = &self.state;
        for state in self.history.iter_mut().rev() {
            share(state, later);
            later = state;
        }
        misfits.0.into_iter().collect()
    }
}

/// Lets a state use the memory of the next where they are equal, as it did before it was stored.
fn share(state: &mut DialogueState, next: &DialogueState) {
    for (name, service) in &mut state.services {
        let Some(next) = next.services.get(name) else { continue };
        if service == next {
            *service = next.clone();
            continue;
        }
        for (slot, record) in &mut Arc::make_mut(service).slots {
            if let Some(same) = next.slots.get(slot).filter(|&next| next == record) {
                *record = same.clone();
            }
        }
    }
}

/// Fits states to a schema, and notes what it leaves out.
#[derive(Default)]
struct Misfits(BTreeSet<String>);

impl Misfits {
    fn note<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|cause| self.0.insert(cause.to_string())).ok()
    }

    fn dialogue(&mut self, schema: &Schema, stored: &DialogueState) -> DialogueState {
        let mut state = stored.clone();
        state.focus.retain(|name| self.note(schema.service(name)).is_some());
        state.services.retain(|name, state| {
            self.note(schema.service(name))
                .map(|service| self.service(service, Arc::make_mut(state)))
                .is_some()
        });
        state
    }

    fn service(&mut self, service: &Service, state: &mut ServiceState) {
        state.intent.take_if(|intent| self.note(service.intent(intent)).is_none());
        state.requested.retain(|slot| self.note(service.slot(slot)).is_some());
        state.slots.retain(|name, record| {
            self.note(service.slot(name))
                .map(|slot| self.slot(slot, Arc::make_mut(record)))
                .is_some()
        });
    }

    fn slot(&mut self, slot: &Slot, record: &mut SlotRecord) {
        let mut fits = |value: &mut crate::Value| {
            self.note(value.fitted_to(slot)).map(|fitted| *value = fitted).is_some()
        };
        record.current.take_if(|current| !fits(&mut current.value));
        record.earlier.retain_mut(|earlier| fits(&mut earlier.value));
    }
}
