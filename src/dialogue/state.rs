//! The state of a dialogue. Its size does not grow with the number of turns.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{ActKind, Source, SystemTurn, Value};

/// How many replaced values a slot keeps for [`Tracker::reject`](crate::Tracker::reject).
const EARLIER_VALUES: usize = 8;

/// A value, and the turn in which it was recorded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Dated {
    pub value: Value,
    pub turn: u32,
}

/// All that is remembered about one slot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SlotRecord {
    pub current: Option<Dated>,
    /// Values that were replaced, oldest first.
    pub earlier: Vec<Dated>,
    /// The newest value that the system gave the slot.
    pub mention: Option<Dated>,
    /// The value in a finished intent, which only other services may carry over.
    pub finished: Option<Dated>,
}

impl SlotRecord {
    /// Sets or clears the value, and keeps the one that it replaces.
    pub fn replace(&mut self, value: Option<Value>, turn: u32) {
        let old = std::mem::replace(&mut self.current, value.map(|value| Dated { value, turn }));
        let Some(old) = old else {
            // What came before this value is "unset", not a value that was cleared.
            return self.earlier.clear();
        };
        if self.current.is_none() {
            self.forget_mention_of(&old.value);
        }
        if self.earlier.len() >= EARLIER_VALUES {
            self.earlier.remove(0);
        }
        // Few slots change twice, and a server holds very many.
        self.earlier.reserve_exact(1);
        self.earlier.push(old);
    }

    /// Keeps a value that was taken back from being retrieved again.
    pub fn forget_mention_of(&mut self, value: &Value) {
        self.mention.take_if(|mention| mention.value.agrees_with(value));
    }
}

/// What is known about one service.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ServiceState {
    pub(crate) intent: Option<String>,
    pub(crate) requested: Vec<String>,
    /// Shared with the states that `undo` returns to.
    pub(crate) slots: BTreeMap<String, Arc<SlotRecord>>,
    /// The last turn that concerned the service.
    pub(crate) last_turn: Option<u32>,
}

static UNTOUCHED: ServiceState =
    ServiceState { intent: None, requested: Vec::new(), slots: BTreeMap::new(), last_turn: None };

impl ServiceState {
    /// The active intent.
    pub fn intent(&self) -> Option<&str> {
        self.intent.as_deref()
    }

    /// The slots that the user asked about in the last turn.
    pub fn requested(&self) -> &[String] {
        &self.requested
    }

    /// A slot's value, or `None` while it is unset.
    pub fn value(&self, slot: &str) -> Option<&Value> {
        Some(&self.slots.get(slot)?.current.as_ref()?.value)
    }

    /// The text of a slot's value, or `None` if it is unset, a list or "any value".
    pub fn text(&self, slot: &str) -> Option<&str> {
        self.value(slot)?.text()
    }

    /// The filled slots, by name.
    pub fn values(&self) -> impl Iterator<Item = (&str, &Value)> {
        let slots = self.slots.iter();
        slots.filter_map(|(name, record)| Some((name.as_str(), &record.current.as_ref()?.value)))
    }

    /// The newest value that the system gave a slot, accepted or not, and its turn.
    pub fn system_value(&self, slot: &str) -> Option<(&Value, u32)> {
        let mention = self.slots.get(slot)?.mention.as_ref()?;
        Some((&mention.value, mention.turn))
    }

    pub(crate) fn record_mut(&mut self, slot: &str) -> &mut SlotRecord {
        Arc::make_mut(self.slots.entry(slot.to_owned()).or_default())
    }

    /// Remembers a value that the system said. Unless it is a `proposal`, a value of a finished
    /// intent is a receipt, which the next intent must not inherit.
    pub(crate) fn hear(&mut self, slot: &str, value: Value, turn: u32, proposal: bool) {
        let record = self.record_mut(slot);
        let is_receipt = |finished: &Dated| !proposal && finished.value.agrees_with(&value);
        if !record.finished.as_ref().is_some_and(is_receipt) {
            record.mention = Some(Dated { value, turn });
        }
    }
}

/// What is known about every service of a dialogue.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DialogueState {
    pub(crate) turns: u32,
    pub(crate) focus: Vec<String>,
    pub(crate) services: BTreeMap<String, Arc<ServiceState>>,
}

impl DialogueState {
    /// How many user turns were observed, which is also the number of the next.
    pub fn turns(&self) -> u32 {
        self.turns
    }

    /// The services of the last turn that concerned any, the main one first.
    pub fn focus(&self) -> &[String] {
        &self.focus
    }

    /// A service's state, which is empty until the service comes up.
    pub fn service(&self, name: &str) -> &ServiceState {
        self.services.get(name).map_or(&UNTOUCHED, Arc::as_ref)
    }

    /// The services that have come up, by name.
    pub fn services(&self) -> impl Iterator<Item = (&str, &ServiceState)> {
        self.services.iter().map(|(name, state)| (name.as_str(), state.as_ref()))
    }

    pub(crate) fn service_mut(&mut self, name: &str) -> &mut ServiceState {
        Arc::make_mut(self.services.entry(name.to_owned()).or_default())
    }

    /// Remembers the values of the system's acts. A choice of several names no one value.
    pub(crate) fn hear(&mut self, system: &SystemTurn) {
        let turn = self.turns;
        for act in system.acts.iter().filter(|act| act.kind.names_slot()) {
            if let (Some(slot), [text]) = (&act.slot, &act.values[..]) {
                let value = Value::new(text.as_str(), Source::SystemAct { turn }, 1.0);
                let proposal = act.kind != ActKind::Inform;
                self.service_mut(&act.service).hear(slot, value, turn, proposal);
            }
        }
    }

    /// Ends a turn that concerned `services`. Only they can have requested slots.
    pub(crate) fn close_turn(&mut self, services: Vec<String>) {
        let turn = self.turns;
        for name in self.focus.iter().filter(|name| !services.contains(name)) {
            if let Some(state) = self.services.get_mut(name)
                && !state.requested.is_empty()
            {
                Arc::make_mut(state).requested.clear();
            }
        }
        for name in &services {
            self.service_mut(name).last_turn = Some(turn);
        }
        if !services.is_empty() {
            self.focus = services;
        }
        self.turns = turn.saturating_add(1);
    }
}
