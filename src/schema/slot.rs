//! Slots: the things that a user can state or ask about.

use serde::{Deserialize, Serialize};

/// What a slot's text stands for. It decides how the text is resolved, not how it is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ValueType {
    /// The text itself.
    #[default]
    #[serde(alias = "string")]
    Text,
    /// A whole number.
    Integer,
    /// Any number.
    #[serde(alias = "number")]
    Decimal,
    /// True or false.
    Boolean,
    /// An amount, with its currency where one is given.
    Money,
    /// A day.
    Date,
    /// A time of day.
    Time,
    /// A time on a day.
    DateTime,
    /// A length of time.
    Duration,
}

/// Something that a user can state or ask about.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slot {
    /// Unique in its service. The model reads it as words, so `pickupDate` beats `d1`.
    pub name: String,
    /// What it holds, in plain words. May be empty.
    pub description: String,
    /// The values of a categorical slot. `None` for a free-form slot.
    pub members: Option<Vec<String>>,
    /// What the text stands for.
    pub value_type: ValueType,
    /// Whether it holds several values at once.
    pub is_list: bool,
    /// The keys that lead to it in a call's arguments: its name, unless it is nested.
    pub path: Vec<String>,
    /// The numbers that a call accepts for it.
    pub range: std::ops::RangeInclusive<f64>,
    /// How many items a call accepts, if it is a list.
    pub item_count: std::ops::RangeInclusive<usize>,
    /// Its JSON Schema `format`, which decides how a call writes a time.
    pub format: Option<String>,
}

impl Slot {
    /// A free-form slot, whose value is words that someone said.
    pub fn text(name: impl Into<String>, description: impl Into<String>) -> Self {
        let name = name.into();
        Self {
            path: vec![name.clone()],
            name,
            description: description.into(),
            members: None,
            value_type: ValueType::Text,
            is_list: false,
            range: f64::NEG_INFINITY..=f64::INFINITY,
            item_count: 0..=usize::MAX,
            format: None,
        }
    }

    /// A categorical slot, whose value is one of `members` however the user words it.
    ///
    /// Members that are `true` and `false`, or all whole numbers, give it that [`ValueType`].
    pub fn choice(
        name: impl Into<String>,
        description: impl Into<String>,
        members: impl IntoIterator<Item = impl ToString>,
    ) -> Self {
        let members: Vec<String> = members.into_iter().map(|m| m.to_string()).collect();
        let is_integer = |m: &String| m.parse::<i64>().is_ok_and(|n| n.to_string() == *m);
        let value_type = if members.iter().all(|m| m.to_lowercase().parse::<bool>().is_ok()) {
            ValueType::Boolean
        } else if members.iter().all(is_integer) {
            ValueType::Integer
        } else {
            ValueType::Text
        };
        Self { members: Some(members), value_type, ..Self::text(name, description) }
    }

    /// A categorical slot with the members `true` and `false`.
    pub fn boolean(name: impl Into<String>, description: impl Into<String>) -> Self {
        Self::choice(name, description, [true, false])
    }

    /// Says what the slot's text stands for.
    #[must_use]
    pub fn typed(self, value_type: ValueType) -> Self {
        Self { value_type, ..self }
    }

    /// Lets the slot hold several values.
    #[must_use]
    pub fn list(mut self) -> Self {
        self.is_list = true;
        self
    }

    /// The text that this slot would hold for `text`: the text itself, or the member that it
    /// spells in any letter case. `None` if it is blank or outside the enum.
    pub fn admit<'a>(&'a self, text: &'a str) -> Option<&'a str> {
        let Some(members) = &self.members else {
            return Some(text).filter(|text| !text.trim().is_empty());
        };
        let exact = members.iter().find(|member| *member == text);
        exact
            .or_else(|| members.iter().find(|member| crate::dialogue::same_text(member, text)))
            .map(String::as_str)
    }
}
