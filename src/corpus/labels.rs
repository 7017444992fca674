//! What a labelled turn says about each slot, from state differences and spans.

use std::ops::Range;

use super::sgd;
use crate::dialogue::{occurrences, same_text};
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

    /// Whether the value is to be found only before this exchange: in an earlier turn of the
    /// system, or in another service.
    #[cfg(feature = "train")]
    pub fn is_from_history(&self, frame: &Frame<'_>, slot: &Slot) -> bool {
        let mut acts = frame.acts().filter(|act| act.slot.as_ref() == Some(&slot.name));
        let retrieved = frame.state().system_value(&slot.name).and_then(|(value, _)| value.text());
        let mut earlier = frame.candidates.iter().map(|candidate| candidate.text).chain(retrieved);
        let is_named =
            |value: &String| !occurrences(&crate::typed::digits(frame.utterance), value).is_empty();
        self.spans.is_empty()
            && earlier.any(|text| self.accepts(text))
            && !acts.any(|act| act.values.iter().any(|value| self.accepts(value)))
            && !self.values.iter().any(is_named)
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

/// A user's turn in a corpus.
#[cfg(feature = "train")]
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct TurnId {
    pub file: usize,
    pub dialogue: usize,
    pub exchange: usize,
}

/// Visits each user turn once for each of its dialogue's services, with the labelled state before it.
#[cfg(feature = "train")]
pub(crate) fn each_frame(
    corpus: &super::Corpus,
    mut visit: impl FnMut(TurnId, &Frame<'_>, &sgd::Exchange<'_>),
) -> crate::Result<()> {
    use crate::error::InFile;

    let schema = corpus.schema();
    for (file, super::DialogueFile { path, dialogues }) in corpus.files.iter().enumerate() {
        for (dialogue, labelled) in dialogues.iter().enumerate() {
            let mut state = crate::DialogueState::default();
            for (position, exchange) in labelled.exchanges(false).in_file(path)?.iter().enumerate()
            {
                let sgd::Exchange { system, user, .. } = exchange;
                let framed = user.frames.iter().map(|frame| &frame.service);
                let unlisted = framed.filter(|name| !labelled.services.contains(name));
                let mut heard = state.clone();
                heard.hear(system);
                let visited = labelled.services.iter().chain(unlisted).try_for_each(|name| {
                    let frame =
                        Frame::new(schema, schema.service(name)?, &user.utterance, system, &heard);
                    visit(TurnId { file, dialogue, exchange: position }, &frame, exchange);
                    Ok(())
                });
                visited
                    .and_then(|()| follow(&mut state, schema, exchange))
                    .map_err(|cause| labelled.fault(exchange.position, cause))
                    .in_file(path)?;
            }
        }
    }
    Ok(())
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
