//! The `dialogues_*.json` format of the Schema-Guided Dialogue data set.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::schema::NO_INTENT;
use crate::{ActKind, Error, Result, SystemAct, SystemTurn, json};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Dialogue {
    pub dialogue_id: String,
    #[serde(default)]
    pub services: Vec<String>,
    pub turns: Vec<Turn>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum Speaker {
    User,
    System,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Turn {
    pub speaker: Speaker,
    pub utterance: String,
    #[serde(default)]
    pub frames: Vec<Frame>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Frame {
    pub service: String,
    #[serde(default)]
    pub slots: Vec<Span>,
    #[serde(default)]
    pub actions: Vec<Action>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub state: Option<State>,
}

/// Offsets count code points. MultiWOZ has entries without them, for copied values.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Span {
    pub slot: String,
    #[serde(default)]
    pub start: usize,
    #[serde(default)]
    pub exclusive_end: usize,
}

impl Span {
    pub fn from_bytes(slot: &str, text: &str, bytes: &Range<usize>) -> Self {
        let chars = |end| text.char_indices().take_while(|&(at, _)| at < end).count();
        Self { slot: slot.to_owned(), start: chars(bytes.start), exclusive_end: chars(bytes.end) }
    }

    pub fn bytes(&self, text: &str) -> Option<Range<usize>> {
        let byte = |chars| text.char_indices().map(|(at, _)| at).chain([text.len()]).nth(chars);
        // Training may have trimmed the text's last punctuation.
        Some(byte(self.start)?..byte(self.exclusive_end).unwrap_or(text.len()))
            .filter(|range| !range.is_empty())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Action {
    /// Users have acts too, which are not read.
    pub act: String,
    #[serde(default)]
    pub slot: String,
    #[serde(default)]
    pub values: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct State {
    pub active_intent: String,
    pub requested_slots: Vec<String>,
    /// The spellings of a slot's value or, for a list slot, its items.
    pub slot_values: BTreeMap<String, Vec<String>>,
}

impl State {
    pub fn intent(&self) -> Option<&str> {
        Some(self.active_intent.as_str()).filter(|name| !name.is_empty() && *name != NO_INTENT)
    }

    pub fn values(&self, slot: &str) -> &[String] {
        self.slot_values.get(slot).map_or(&[], Vec::as_slice)
    }
}

/// A user's turn, with what the system said since the one before.
pub(crate) struct Exchange<'a> {
    /// The user's turn's position in the dialogue.
    pub position: usize,
    pub system: SystemTurn,
    pub user: &'a Turn,
}

#[cfg(feature = "train")]
impl<'a> Exchange<'a> {
    /// The labels for a service, if the turn concerns it.
    pub fn frame(&self, service: &str) -> Option<&'a Frame> {
        self.user.frames.iter().find(|frame| frame.service == service)
    }
}

impl Dialogue {
    /// With `text_only`, the system's acts are not even looked at.
    pub fn exchanges(&self, text_only: bool) -> Result<Vec<Exchange<'_>>> {
        let (mut exchanges, mut system) = (Vec::new(), SystemTurn::default());
        for (position, turn) in self.turns.iter().enumerate() {
            if turn.speaker == Speaker::User {
                exchanges.push(Exchange {
                    position,
                    system: std::mem::take(&mut system),
                    user: turn,
                });
                continue;
            }
            system.text += if system.text.is_empty() { "" } else { " " };
            system.text += &turn.utterance;
            for frame in turn.frames.iter().filter(|_| !text_only) {
                for action in &frame.actions {
                    let name = serde_json::Value::from(action.act.to_uppercase());
                    let kind: ActKind =
                        json::convert(name).map_err(|cause| self.fault(position, cause))?;
                    let slot = kind.names_slot().then(|| action.slot.clone());
                    system.acts.push(SystemAct {
                        service: frame.service.clone(),
                        kind,
                        slot,
                        values: action.values.clone(),
                    });
                }
            }
        }
        Ok(exchanges)
    }

    pub fn fault(&self, turn: usize, cause: Error) -> Error {
        Error::Dialogue { id: self.dialogue_id.clone(), turn, cause: Box::new(cause) }
    }
}

impl Frame {
    pub fn labelled_state(&self) -> Result<&State> {
        let missing = || Error::Data(format!("the frame for `{}` has no state", self.service));
        self.state.as_ref().ok_or_else(missing)
    }
}
