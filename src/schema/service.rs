//! Services: groups of intents that share slots.

use super::{Intent, Slot};
use crate::{Error, ItemKind, Result};

/// A group of intents that share slots. The tracker keeps one state for each service.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Service {
    /// Unique in its schema.
    pub name: String,
    /// What it is for, in plain words. May be empty.
    pub description: String,
    /// What users can state or ask about.
    pub slots: Vec<Slot>,
    /// What users can want done.
    pub intents: Vec<Intent>,
}

impl Service {
    /// A service with no slots or intents yet.
    pub fn new(name: impl Into<String>, description: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            slots: Vec::new(),
            intents: Vec::new(),
        }
    }

    /// Adds a slot.
    #[must_use]
    pub fn with_slot(mut self, slot: Slot) -> Self {
        self.slots.push(slot);
        self
    }

    /// Adds an intent.
    #[must_use]
    pub fn with_intent(mut self, intent: Intent) -> Self {
        self.intents.push(intent);
        self
    }

    /// Finds a slot by name.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`] if there is none.
    pub fn slot(&self, name: &str) -> Result<&Slot> {
        let found = self.slots.iter().find(|slot| slot.name == name);
        found.ok_or_else(|| self.unknown(ItemKind::Slot, name))
    }

    /// Finds an intent by name.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`] if there is none.
    pub fn intent(&self, name: &str) -> Result<&Intent> {
        let found = self.intents.iter().find(|intent| intent.name == name);
        found.ok_or_else(|| self.unknown(ItemKind::Intent, name))
    }

    /// Whether a user can set a slot: any slot but one that intents only report.
    pub fn is_settable(&self, slot: &str) -> bool {
        self.intents.iter().any(|i| i.parameter(slot).is_some())
            || !self.intents.iter().flat_map(|i| &i.results).any(|r| r == slot)
    }

    fn unknown(&self, kind: ItemKind, name: &str) -> Error {
        let name = format!("{}.{name}", self.name);
        Error::Unknown { kind, name }
    }
}
