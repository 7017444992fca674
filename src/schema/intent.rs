//! Intents: the things that a user can want done.

/// How much an intent needs a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Need {
    /// The intent cannot be called without it.
    Required,
    /// The intent can be called without it.
    Optional,
}

/// A slot as an argument of an intent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// The slot's name.
    pub slot: String,
    /// Whether a call needs it.
    pub need: Need,
    /// What a call uses when the slot is unset. Defaults never enter the state.
    pub default: Option<serde_json::Value>,
    /// How many keys of the slot's [`path`](crate::Slot::path) lead to the innermost optional
    /// object around it, or 0. Its need and default apply only once that object has a value.
    pub within: usize,
}

/// A part of a call's arguments that no slot stands for: a constant, or an object that must be
/// there even when it is empty.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fixed {
    pub path: Vec<String>,
    pub value: serde_json::Value,
    /// As [`Parameter::within`].
    pub within: usize,
}

/// Something that a user can want done.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Intent {
    /// Unique in its service.
    pub name: String,
    /// What it does, in plain words. May be empty.
    pub description: String,
    /// Whether it changes something, as a booking does and a search does not.
    pub is_transactional: bool,
    /// The slots that it takes.
    pub parameters: Vec<Parameter>,
    /// The slots that it reports. A slot that is only a result can be asked about, never set.
    pub results: Vec<String>,
    pub(crate) fixed: Vec<Fixed>,
}

impl Intent {
    /// An intent that takes no slots yet.
    pub fn new(name: impl Into<String>, description: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            is_transactional: false,
            parameters: Vec::new(),
            results: Vec::new(),
            fixed: Vec::new(),
        }
    }

    /// Marks the intent as one that changes something.
    #[must_use]
    pub fn transactional(mut self) -> Self {
        self.is_transactional = true;
        self
    }

    /// Adds required slots.
    #[must_use]
    pub fn requires(self, slots: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let add = |intent: Self, slot| intent.with(slot, Need::Required, None);
        slots.into_iter().fold(self, add)
    }

    /// Adds optional slots.
    #[must_use]
    pub fn accepts(self, slots: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let add = |intent: Self, slot| intent.with(slot, Need::Optional, None);
        slots.into_iter().fold(self, add)
    }

    /// Adds an optional slot with a default.
    #[must_use]
    pub fn defaults(self, slot: impl Into<String>, value: impl Into<serde_json::Value>) -> Self {
        self.with(slot, Need::Optional, Some(value.into()))
    }

    /// Adds slots that the intent reports.
    #[must_use]
    pub fn returns(mut self, slots: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.results.extend(slots.into_iter().map(Into::into));
        self
    }

    /// How the intent takes a slot, if it does.
    pub fn parameter(&self, slot: &str) -> Option<&Parameter> {
        self.parameters.iter().find(|p| p.slot == slot)
    }

    pub(crate) fn with(
        mut self,
        slot: impl Into<String>,
        need: Need,
        default: Option<serde_json::Value>,
    ) -> Self {
        let slot = slot.into();
        self.parameters.push(Parameter { slot, need, default, within: 0 });
        self
    }
}
