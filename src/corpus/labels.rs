//! What a labelled turn says about each slot, from state differences and spans.

use std::ops::Range;

use super::sgd;
use crate::dialogue::{is_word_boundary, same_text};
use crate::schema::DONTCARE;
use crate::{Frame, Slot, Value};

/// One slot's label in one frame.
pub(crate) struct Label<'a> {
    /// The spellings of the value after the turn or, for a list slot, its items.
    pub values: &'a [String],
    /// Whether the value before the turn is still right.
    pub is_unchanged: bool,
    /// Where the user says it.
    pub spans: Vec<Range<usize>>,
}

impl<'a> Label<'a> {
    pub fn new(frame: &Frame<'_>, slot: &Slot, gold: &'a sgd::Frame) -> Self {
        let values = gold.state.as_ref().map_or(&[][..], |state| state.values(&slot.name));
        let current = frame.state().value(&slot.name);
        let mut label = Self { values, is_unchanged: holds(current, values), spans: Vec::new() };
        if slot.members.is_none() && !label.is_dontcare() {
            let marked = gold.slots.iter().filter(|span| span.slot == slot.name);
            label.spans = marked.filter_map(|span| span.bytes(frame.utterance)).collect();
            if label.spans.is_empty() && !label.is_unchanged {
                let held = current.map(Value::items).unwrap_or_default();
                let is_new =
                    |value: &&String| !held.iter().any(|item| same_text(&item.to_string(), value));
                label.spans = values
                    .iter()
                    .filter(is_new)
                    .flat_map(|value| occurrences(frame.utterance, value))
                    .collect();
            }
        }
        label
    }

    pub fn is_dontcare(&self) -> bool {
        matches!(self.values, [only] if only == DONTCARE)
    }

    pub fn accepts(&self, text: &str) -> bool {
        self.values.iter().any(|value| same_text(value, text))
    }
}

/// Whether a slot's value is what a state's entry says.
fn holds(value: Option<&Value>, gold: &[String]) -> bool {
    let is_gold = |value: &Value| gold.iter().any(|text| same_text(text, &value.to_string()));
    match value {
        None => gold.is_empty(),
        Some(value) if !matches!(value.content, crate::Content::List(_)) => is_gold(value),
        Some(list) => list.items().len() == gold.len() && list.items().iter().all(is_gold),
    }
}

/// Where a text holds a value as whole words, in any letter case.
pub(crate) fn occurrences(text: &str, value: &str) -> Vec<Range<usize>> {
    let value = value.trim();
    let ranges = text.char_indices().map(|(start, _)| start..start + value.len());
    ranges
        .filter(|range| {
            !value.is_empty()
                && text.get(range.clone()).is_some_and(|found| {
                    found.len() == found.trim().len() && same_text(found, value)
                })
        })
        .filter(|range| is_word_boundary(text, range.start) && is_word_boundary(text, range.end))
        .collect()
}

/// Moves a state past an exchange as its labels say, and checks them against the schema.
#[cfg(feature = "train")]
pub(crate) fn follow(
    state: &mut crate::DialogueState,
    schema: &crate::Schema,
    exchange: &sgd::Exchange<'_>,
) -> crate::Result<()> {
    use crate::{Content, Source};

    exchange.system.check(schema)?;
    state.hear(&exchange.system);
    let turn = state.turns();
    for frame in &exchange.user.frames {
        let (service, gold) = (schema.service(&frame.service)?, frame.labelled_state()?);
        gold.intent().into_iter().try_for_each(|intent| service.intent(intent).map(drop))?;
        gold.slot_values
            .keys()
            .chain(&gold.requested_slots)
            .try_for_each(|slot| service.slot(slot).map(drop))?;
        let state = state.service_mut(&service.name);
        state.intent = gold.intent().map(str::to_owned);
        for slot in &service.slots {
            let values = gold.values(&slot.name);
            if holds(state.value(&slot.name), values) {
                continue;
            }
            let value = |content: Content| Value::new(content, Source::Host, 1.0);
            let said = values.iter().find(|value| exchange.user.utterance.contains(*value));
            let content = said.or(values.first()).map(|text| match values {
                [only] if only == DONTCARE => Content::DontCare,
                _ if slot.is_list => {
                    Content::List(values.iter().map(|item| value(item.as_str().into())).collect())
                }
                _ => text.as_str().into(),
            });
            let value = content.map(|content| value(content).fitted_to(slot)).transpose()?;
            state.record_mut(&slot.name).replace(value, turn);
        }
    }
    state.close_turn(exchange.user.frames.iter().map(|frame| frame.service.clone()).collect());
    Ok(())
}
