//! The `schema.json` format of the Schema-Guided Dialogue data set.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value as Json;

use super::{DONTCARE, Intent, Need, Service, Slot, ValueType};

#[derive(Deserialize)]
pub(super) struct SgdService {
    service_name: String,
    description: Option<String>,
    #[serde(default)]
    slots: Vec<SgdSlot>,
    #[serde(default)]
    intents: Vec<SgdIntent>,
}

#[derive(Deserialize)]
struct SgdSlot {
    name: String,
    description: Option<String>,
    is_categorical: Option<bool>,
    possible_values: Option<Vec<Scalar>>,
    #[serde(default)]
    is_list: bool,
    #[serde(rename = "type")]
    value_type: Option<ValueType>,
}

#[derive(Deserialize)]
struct SgdIntent {
    name: String,
    description: Option<String>,
    #[serde(default)]
    is_transactional: bool,
    #[serde(default)]
    required_slots: Vec<String>,
    #[serde(default)]
    optional_slots: BTreeMap<String, Json>,
    #[serde(default)]
    result_slots: Vec<String>,
}

/// An enum member, which people write with or without quotes.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a string, a number or a boolean")]
pub(crate) enum Scalar {
    Text(String),
    Number(serde_json::Number),
    Boolean(bool),
}

impl From<Scalar> for String {
    fn from(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Text(text) => text,
            Scalar::Number(number) => number.to_string(),
            Scalar::Boolean(truth) => truth.to_string(),
        }
    }
}

impl From<SgdService> for Service {
    fn from(sgd: SgdService) -> Self {
        Self {
            name: sgd.service_name,
            description: sgd.description.unwrap_or_default(),
            slots: sgd.slots.into_iter().map(Slot::from).collect(),
            intents: sgd.intents.into_iter().map(Intent::from).collect(),
        }
    }
}

impl From<SgdSlot> for Slot {
    fn from(sgd: SgdSlot) -> Self {
        let description = sgd.description.unwrap_or_default();
        let members = sgd.possible_values.unwrap_or_default();
        let slot = if sgd.is_categorical.unwrap_or(!members.is_empty()) {
            Self::choice(sgd.name, description, members.into_iter().map(String::from))
        } else {
            Self::text(sgd.name, description)
        };
        Self { is_list: sgd.is_list, value_type: sgd.value_type.unwrap_or(slot.value_type), ..slot }
    }
}

impl From<SgdIntent> for Intent {
    fn from(sgd: SgdIntent) -> Self {
        let mut intent = Self::new(sgd.name, sgd.description.unwrap_or_default())
            .requires(sgd.required_slots)
            .returns(sgd.result_slots);
        intent.is_transactional = sgd.is_transactional;
        for (slot, default) in sgd.optional_slots {
            let is_none = default.is_null() || default == DONTCARE || default == "";
            intent = intent.with(slot, Need::Optional, (!is_none).then_some(default));
        }
        intent
    }
}
