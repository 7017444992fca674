//! What the two sides say.

use serde::{Deserialize, Serialize};

use crate::{Limit, Result, Schema};

/// What a system act does. These are SGD's system acts, and have its names in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[non_exhaustive]
pub enum ActKind {
    /// Asks for a slot, perhaps with suggestions.
    Request,
    /// Asks whether a slot's value is right.
    Confirm,
    /// Proposes a value.
    Offer,
    /// States a value.
    Inform,
    /// Proposes an intent, which is the act's one value.
    OfferIntent,
    /// Says how many results there are.
    InformCount,
    /// Says that the intent was carried out.
    NotifySuccess,
    /// Says that the intent failed.
    NotifyFailure,
    /// Asks whether the user needs anything else.
    ReqMore,
    /// Ends the dialogue.
    Goodbye,
}

impl ActKind {
    /// Whether acts of this kind are about a slot.
    pub fn names_slot(self) -> bool {
        matches!(self, Self::Request | Self::Confirm | Self::Offer | Self::Inform)
    }
}

/// One thing that the system did in its turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SystemAct {
    /// The service that it is about.
    pub service: String,
    /// What it does.
    #[serde(rename = "act")]
    pub kind: ActKind,
    /// The slot, for the kinds that [name one](ActKind::names_slot).
    #[serde(default)]
    pub slot: Option<String>,
    /// One value, or several for the user to choose from.
    #[serde(default)]
    pub values: Vec<String>,
}

/// What the system said before a user's turn: text, acts, or both.
///
/// Acts are exact, so give them where you have them. Without any, the model reads the values
/// out of the text.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SystemTurn {
    /// The system's words. May be empty.
    pub text: String,
    /// What those words did. May be empty.
    pub acts: Vec<SystemAct>,
}

impl SystemTurn {
    /// A system turn with text. [`SystemTurn::default`] has none.
    pub fn new(text: impl Into<String>) -> Self {
        let (text, acts) = (text.into(), Vec::new());
        Self { text, acts }
    }

    /// Adds any act.
    #[must_use]
    pub fn with_act(mut self, act: SystemAct) -> Self {
        self.acts.push(act);
        self
    }

    /// The system asked for a slot.
    #[must_use]
    pub fn request(self, service: &str, slot: &str) -> Self {
        self.add(service, ActKind::Request, Some(slot), &[])
    }

    /// The system asked whether a value is right.
    #[must_use]
    pub fn confirm(self, service: &str, slot: &str, value: &str) -> Self {
        self.add(service, ActKind::Confirm, Some(slot), &[value])
    }

    /// The system proposed a value.
    #[must_use]
    pub fn offer(self, service: &str, slot: &str, value: &str) -> Self {
        self.offer_any(service, slot, &[value])
    }

    /// The system proposed values to choose from.
    #[must_use]
    pub fn offer_any(self, service: &str, slot: &str, values: &[&str]) -> Self {
        self.add(service, ActKind::Offer, Some(slot), values)
    }

    /// The system stated a value.
    #[must_use]
    pub fn inform(self, service: &str, slot: &str, value: &str) -> Self {
        self.add(service, ActKind::Inform, Some(slot), &[value])
    }

    /// The system proposed an intent.
    #[must_use]
    pub fn offer_intent(self, service: &str, intent: &str) -> Self {
        self.add(service, ActKind::OfferIntent, None, &[intent])
    }

    /// The system did something that has no slot, such as [`ActKind::NotifySuccess`].
    #[must_use]
    pub fn signal(self, service: &str, kind: ActKind) -> Self {
        self.add(service, kind, None, &[])
    }

    fn add(self, service: &str, kind: ActKind, slot: Option<&str>, values: &[&str]) -> Self {
        self.with_act(SystemAct {
            service: service.to_owned(),
            kind,
            slot: slot.map(str::to_owned),
            values: values.iter().map(|&value| value.to_owned()).collect(),
        })
    }

    /// Checks the turn's size, and that its acts name what the schema has.
    pub(crate) fn check(&self, schema: &Schema) -> Result<()> {
        Limit::Acts.check(self.acts.len())?;
        let values = self.acts.iter().flat_map(|act| &act.values);
        Limit::TurnBytes.check(self.text.len() + values.map(String::len).sum::<usize>())?;
        for act in &self.acts {
            let service = schema.service(&act.service)?;
            if act.kind.names_slot() {
                service.slot(act.slot.as_deref().unwrap_or_default())?;
            } else if act.kind == ActKind::OfferIntent {
                for intent in &act.values {
                    service.intent(intent)?;
                }
            }
        }
        Ok(())
    }
}

impl From<&str> for SystemTurn {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<String> for SystemTurn {
    fn from(text: String) -> Self {
        Self::new(text)
    }
}

/// Which services a turn may concern.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// The tracker picks from the whole schema.
    #[default]
    Any,
    /// The tracker picks from these.
    Among(Vec<String>),
    /// The turn concerns exactly these.
    Pinned(Vec<String>),
}

/// A user's turn, with what the system said before it. Any string converts to one.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Turn {
    /// The user's words.
    pub text: String,
    /// What the user is replying to.
    pub system: SystemTurn,
    /// Which services the turn may concern.
    pub scope: Scope,
}

impl Turn {
    /// A turn that replies to nothing and may concern any service.
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { text, ..Self::default() }
    }

    /// Says what the user is replying to.
    #[must_use]
    pub fn after(mut self, system: impl Into<SystemTurn>) -> Self {
        self.system = system.into();
        self
    }

    /// Narrows the services that the tracker picks from.
    #[must_use]
    pub fn among(mut self, services: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.scope = Scope::Among(services.into_iter().map(Into::into).collect());
        self
    }

    /// Says which services the turn concerns, so that the tracker does not route it.
    #[must_use]
    pub fn pinned(mut self, services: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.scope = Scope::Pinned(services.into_iter().map(Into::into).collect());
        self
    }
}

impl From<&str> for Turn {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<&String> for Turn {
    fn from(text: &String) -> Self {
        Self::new(text)
    }
}

impl From<String> for Turn {
    fn from(text: String) -> Self {
        Self::new(text)
    }
}
