//! Slot values, and where each came from.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::same_text;
use crate::schema::DONTCARE;
use crate::{Error, Result, Slot};

/// A side of the dialogue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Speaker {
    /// The person.
    User,
    /// The host app.
    System,
}

/// Where a value came from. Turns count from 0, and a system turn shares the number of the
/// user's turn after it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Source {
    /// Words that someone said.
    Span {
        /// The turn that holds them.
        turn: u32,
        /// Whose text they are in.
        speaker: Speaker,
        /// Their bytes in that text.
        range: Range<usize>,
    },
    /// A member of the slot's enum, or "any value", that someone's words implied.
    Member {
        /// The turn that implied it.
        turn: u32,
        /// Whose words did.
        speaker: Speaker,
    },
    /// The value of a system act.
    SystemAct {
        /// The turn that holds the act.
        turn: u32,
    },
    /// A slot of another service.
    Carried {
        /// That service.
        service: String,
        /// That slot.
        slot: String,
    },
    /// The host set it.
    Host,
}

/// What a filled slot holds. A slot that is unset has no content at all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    /// Words as they were said, or a member of the slot's enum.
    Text(String),
    /// The items of a list slot, each with its own source.
    List(Vec<Value>),
    /// The user said that any value will do.
    #[serde(rename = "dontcare")]
    DontCare,
}

impl Content {
    /// A list of texts from the host.
    pub fn list(items: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::List(
            items.into_iter().map(|item| Value::new(item.into(), Source::Host, 1.0)).collect(),
        )
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

/// A slot's value, with its source. It displays as its text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Value {
    /// What it is.
    pub content: Content,
    /// Where it came from. For a list, where its newest item came from.
    pub source: Source,
    /// The estimated probability that it is right, from 0 to 1.
    pub confidence: f32,
}

impl Value {
    /// Joins the parts of a value.
    pub fn new(content: impl Into<Content>, source: Source, confidence: f32) -> Self {
        let content = content.into();
        Self { content, source, confidence }
    }

    /// The text, unless the value is a list or "any value".
    pub fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The items of a list, or nothing.
    pub fn items(&self) -> &[Value] {
        match &self.content {
            Content::List(items) => items,
            _ => &[],
        }
    }

    /// Whether the user said that any value will do.
    pub fn is_dontcare(&self) -> bool {
        self.content == Content::DontCare
    }

    /// Whether two values say the same, whatever their sources and letter case.
    pub fn agrees_with(&self, other: &Self) -> bool {
        match (&self.content, &other.content) {
            (Content::Text(a), Content::Text(b)) => same_text(a, b),
            (Content::List(a), Content::List(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.agrees_with(b))
            }
            (a, b) => a == b,
        }
    }

    /// The value as `slot` would hold it: members in the schema's spelling, and text for a list
    /// slot as a list of one.
    pub(crate) fn fitted_to(&self, slot: &Slot) -> Result<Self> {
        let refuse = || Error::Value {
            slot: slot.name.clone(),
            value: self.to_string(),
            expected: match (&slot.members, slot.is_list) {
                (Some(members), _) if members.len() <= 20 => format!("one of {members:?}"),
                (Some(members), _) => format!("one of its {} members", members.len()),
                (None, true) => "texts that are not blank".into(),
                (None, false) => "one text that is not blank".into(),
            },
        };
        let rebuilt = |from: &Self, content: Content| {
            let confidence = if from.confidence >= 0.0 { from.confidence.min(1.0) } else { 0.0 };
            Self::new(content, from.source.clone(), confidence)
        };
        let item = |item: &Self| match item.text().and_then(|text| slot.admit(text)) {
            Some(text) => Ok(rebuilt(item, text.into())),
            None => Err(refuse()),
        };
        let content = match (&self.content, slot.is_list) {
            (Content::DontCare, _) => Content::DontCare,
            (Content::List(items), true) => {
                Content::List(items.iter().map(item).collect::<Result<_>>()?)
            }
            (_, true) => Content::List(vec![item(self)?]),
            (_, false) => return item(self),
        };
        Ok(rebuilt(self, content))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.content {
            Content::Text(text) => f.pad(text),
            Content::DontCare => f.pad(DONTCARE),
            Content::List(items) => {
                let texts: Vec<String> = items.iter().map(Self::to_string).collect();
                f.pad(&texts.join(", "))
            }
        }
    }
}
