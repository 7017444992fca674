//! Transcripts: a short way to label dialogues, by changes and without offsets.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::sgd::{Action, Dialogue, Frame, Speaker, State, Turn};
use crate::schema::NO_INTENT;
use crate::{Error, Result, Schema, json};

#[derive(Deserialize)]
struct Transcript {
    id: Option<String>,
    #[serde(default)]
    services: Vec<String>,
    turns: Vec<Line>,
}

/// Unknown keys are refused, since a misspelled one would silently drop a label.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Line {
    user: Option<String>,
    system: Option<String>,
    service: Option<String>,
    /// Marks a user's turn that concerns no service.
    aside: bool,
    intent: Option<String>,
    set: BTreeMap<String, Values>,
    clear: Vec<String>,
    asks: Vec<String>,
    request: Vec<String>,
    offer: BTreeMap<String, Values>,
    confirm: BTreeMap<String, Values>,
    inform: BTreeMap<String, Values>,
    offer_intent: Option<String>,
    acts: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a value or an array of values")]
enum Values {
    One(crate::schema::Scalar),
    Many(Vec<crate::schema::Scalar>),
}

impl From<Values> for Vec<String> {
    fn from(values: Values) -> Self {
        match values {
            Values::One(value) => vec![value.into()],
            Values::Many(values) => values.into_iter().map(String::from).collect(),
        }
    }
}

pub(super) fn dialogues(schema: &Schema, text: &str) -> Result<Vec<Dialogue>> {
    let transcripts: Vec<Transcript> = json::parse(text)?;
    transcripts
        .into_iter()
        .enumerate()
        .map(|(position, t)| t.into_dialogue(schema, position))
        .collect()
}

impl Transcript {
    fn into_dialogue(self, schema: &Schema, position: usize) -> Result<Dialogue> {
        let dialogue_id = self.id.unwrap_or_else(|| position.to_string());
        let mut dialogue = Dialogue { dialogue_id, services: self.services, turns: Vec::new() };
        let mut service = match (&dialogue.services[..], schema.services()) {
            ([only], _) => Some(only.clone()),
            (_, [only]) => Some(only.name.clone()),
            _ => None,
        };
        let mut states = BTreeMap::new();
        for (position, mut line) in self.turns.into_iter().enumerate() {
            service = line.service.take().or(service);
            let turn = line.into_turn(schema, service.as_deref(), &mut states);
            dialogue.turns.push(turn.map_err(|cause| dialogue.fault(position, cause))?);
            dialogue
                .services
                .extend(service.clone().filter(|name| !dialogue.services.contains(name)));
        }
        Ok(dialogue)
    }
}

impl Line {
    fn into_turn(
        mut self,
        schema: &Schema,
        service: Option<&str>,
        states: &mut BTreeMap<String, State>,
    ) -> Result<Turn> {
        let fault = |cause: &str| Error::Data(cause.to_owned());
        let has_labels = self.intent.is_some()
            || !(self.set.is_empty() && self.clear.is_empty() && self.asks.is_empty());
        let actions = self.take_actions();
        if self.aside {
            return match (self.user, self.system) {
                (Some(utterance), None) if !has_labels && actions.is_empty() => {
                    Ok(Turn { speaker: Speaker::User, utterance, frames: Vec::new() })
                }
                _ => Err(fault("an `aside` has `user` and no labels")),
            };
        }
        let service = schema
            .service(service.ok_or_else(|| fault("say which `service` the turn is about"))?)?;
        let mut frame = Frame { service: service.name.clone(), actions, ..Frame::default() };
        match (self.user, self.system) {
            (None, Some(utterance)) if !has_labels => {
                Ok(Turn { speaker: Speaker::System, utterance, frames: vec![frame] })
            }
            (Some(utterance), None) if frame.actions.is_empty() => {
                let fresh = || State { active_intent: NO_INTENT.into(), ..State::default() };
                let state = states.entry(service.name.clone()).or_insert_with(fresh);
                state.active_intent = self.intent.unwrap_or(state.active_intent.clone());
                state.requested_slots = self.asks;
                for slot in &self.clear {
                    state.slot_values.remove(&service.slot(slot)?.name);
                }
                for (slot, values) in self.set {
                    let definition = service.slot(&slot)?;
                    let spelled = |value: String| {
                        definition.admit(&value).map_or(value.clone(), str::to_owned)
                    };
                    state
                        .slot_values
                        .insert(slot, Vec::from(values).into_iter().map(spelled).collect());
                }
                state.slot_values.retain(|_, values| !values.is_empty());
                frame.state = Some(state.clone());
                Ok(Turn { speaker: Speaker::User, utterance, frames: vec![frame] })
            }
            _ => Err(fault(
                "a turn has `user` with a user's labels, or `system` with the system's acts",
            )),
        }
    }

    fn take_actions(&mut self) -> Vec<Action> {
        let action = |act: &str, slot, values| Action { act: act.to_owned(), slot, values };
        let mut actions = Vec::new();
        for (act, slots) in [
            ("INFORM", &mut self.inform),
            ("OFFER", &mut self.offer),
            ("CONFIRM", &mut self.confirm),
        ] {
            actions.extend(
                std::mem::take(slots)
                    .into_iter()
                    .map(|(slot, values)| action(act, slot, values.into())),
            );
        }
        actions.extend(self.request.drain(..).map(|slot| action("REQUEST", slot, vec![])));
        actions.extend(
            self.offer_intent
                .take()
                .map(|name| action("OFFER_INTENT", "intent".into(), vec![name])),
        );
        actions.extend(self.acts.iter().map(|act| action(act, String::new(), vec![])));
        actions
    }
}
