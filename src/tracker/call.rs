//! The active intent as a call: what it still needs, and its arguments.

use jiff::ZonedDateTime;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::Tracker;
use crate::{Error, Need, Result, Slot, Source, Typed, Value, ValueType};

/// The active intent of a service, with its arguments so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    intent: String,
    missing: Vec<String>,
    unresolved: Vec<String>,
    arguments: Json,
}

impl Call {
    /// The intent's name.
    pub fn intent(&self) -> &str {
        &self.intent
    }

    /// The required slots that have no value, in the intent's order. One for which any value will
    /// do is among them, since the host must still pick one.
    pub fn missing(&self) -> &[String] {
        &self.missing
    }

    /// The slots whose text is ambiguous or unparsed, for which [`Tracker::typed`] gives any
    /// readings, and lists with too few or too many items.
    pub fn unresolved(&self) -> &[String] {
        &self.unresolved
    }

    /// Whether no slot is missing or unresolved.
    pub fn is_ready(&self) -> bool {
        self.missing.is_empty() && self.unresolved.is_empty()
    }

    /// The arguments as a JSON object, typed, nested and with defaults applied.
    ///
    /// # Errors
    ///
    /// [`Error::NotReady`], naming the slots that are missing or unresolved.
    pub fn arguments(&self) -> Result<&Json> {
        let missing = self.missing.iter().map(|slot| format!("`{slot}` is missing"));
        let unresolved = self.unresolved.iter().map(|slot| format!("`{slot}` is unresolved"));
        match missing.chain(unresolved).collect::<Vec<_>>() {
            causes if causes.is_empty() => Ok(&self.arguments),
            causes => Err(Error::NotReady(causes.join(", "))),
        }
    }

    /// The arguments as the host's own type.
    ///
    /// # Errors
    ///
    /// As for [`Call::arguments`], or [`Error::Json`] if they do not fit the type.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        crate::json::convert(self.arguments()?)
    }
}

impl Tracker {
    /// What a slot's value stands for, or `None` while it is unset. `now` gives the clock and the
    /// zone that words such as "tomorrow" are read against.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`] for a name that the schema lacks.
    pub fn typed(&self, service: &str, slot: &str, now: &ZonedDateTime) -> Result<Option<Typed>> {
        let definition = self.schema.service(service)?.slot(slot)?;
        Ok(self.state.service(service).value(slot).map(|value| definition.resolve(value, now)))
    }

    /// A service's active intent as a call, or `None` if no intent is active.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`] if the schema has no such service.
    pub fn call(&self, service: &str, now: &ZonedDateTime) -> Result<Option<Call>> {
        let (state, service) = (self.state.service(service), self.schema.service(service)?);
        let Some(intent) = state.intent().map(|name| service.intent(name)).transpose()? else {
            return Ok(None);
        };
        let given = |slot: &Slot| state.value(&slot.name).filter(|value| !value.is_dontcare());
        let applies = |path: &[String], within: usize| {
            let object = &path[..within.min(path.len())];
            object.is_empty()
                || service
                    .slots
                    .iter()
                    .any(|slot| slot.path.starts_with(object) && given(slot).is_some())
        };
        let mut call = Call {
            intent: intent.name.clone(),
            missing: Vec::new(),
            unresolved: Vec::new(),
            arguments: json!({}),
        };
        for fixed in intent.fixed.iter().filter(|fixed| applies(&fixed.path, fixed.within)) {
            insert(&mut call.arguments, &fixed.path, fixed.value.clone());
        }
        for parameter in &intent.parameters {
            let slot = service.slot(&parameter.slot)?;
            let argument = match (given(slot), &parameter.default) {
                _ if !applies(&slot.path, parameter.within) => continue,
                (Some(value), _) => argument(slot, &slot.resolve(value, now), now),
                (None, Some(default)) => Some(typed_default(slot, default, now)),
                (None, None) => {
                    call.missing
                        .extend((parameter.need == Need::Required).then(|| slot.name.clone()));
                    continue;
                }
            };
            match argument {
                Some(argument) => insert(&mut call.arguments, &slot.path, argument),
                None => call.unresolved.push(slot.name.clone()),
            }
        }
        Ok(Some(call))
    }
}

fn insert(mut at: &mut Json, path: &[String], value: Json) {
    for key in path {
        if !at.is_object() {
            *at = json!({});
        }
        at = &mut at[key];
    }
    *at = value;
}

/// SGD writes every default as text, such as "2" or "False".
fn typed_default(slot: &Slot, default: &Json, now: &ZonedDateTime) -> Json {
    let text =
        default.as_str().filter(|_| slot.format.is_none() && slot.value_type != ValueType::Text);
    let typed = text.map(|text| slot.resolve(&Value::new(text, Source::Host, 1.0), now));
    typed.and_then(|typed| argument(slot, &typed, now)).unwrap_or_else(|| default.clone())
}

/// Writes a value in the slot's JSON Schema format, or `None` if it is unresolved.
fn argument(slot: &Slot, typed: &Typed, now: &ZonedDateTime) -> Option<Json> {
    Some(match (typed, slot.format.as_deref()) {
        (Typed::Text(text), _) => json!(text),
        (Typed::Integer(number), _) => json!(number),
        (Typed::Decimal(number), _) => json!(number),
        (Typed::Boolean(truth), _) => json!(truth),
        (Typed::Money { amount, currency }, _) => json!({ "amount": amount, "currency": currency }),
        (Typed::Date(date), _) => json!(date),
        (Typed::Time(time), Some("time")) => json!(format!("{time}{}", now.strftime("%:z"))),
        (Typed::Time(time), _) => json!(time),
        (Typed::DateTime(instant), Some("partial-date-time")) => json!(instant.datetime()),
        (Typed::DateTime(instant), Some("zoned-date-time")) => json!(instant),
        (Typed::DateTime(instant), _) => {
            json!(instant.timestamp().display_with_offset(instant.offset()).to_string())
        }
        (Typed::Duration(span), _) => json!(span.0),
        (Typed::List(items), _) if !slot.item_count.contains(&items.len()) => return None,
        (Typed::List(items), _) => {
            items.iter().map(|item| argument(slot, item, now)).collect::<Option<Json>>()?
        }
        (Typed::DontCare | Typed::Ambiguous { .. } | Typed::Unparsed(_), _) => return None,
    })
}
