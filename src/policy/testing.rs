//! A small dialogue for the policies' tests.

use crate::{DialogueState, Frame, Intent, Schema, Service, Slot, Source, SystemTurn, Value};

pub struct Scene {
    schema: Schema,
    state: DialogueState,
    system: SystemTurn,
    pub utterance: &'static str,
}

impl Scene {
    pub fn new() -> Self {
        let cafe = Service::new("cafe", "")
            .with_slot(Slot::text("place", ""))
            .with_slot(Slot::choice("seats", "", 1..=4))
            .with_slot(Slot::text("dishes", "").list())
            .with_intent(Intent::new("book", ""));
        let cab = Service::new("cab", "")
            .with_slot(Slot::text("to", ""))
            .with_slot(Slot::choice("riders", "", 1..=4))
            .with_slot(Slot::text("from", ""));
        let schema = Schema::new([cafe, cab]).unwrap();
        Self {
            schema,
            state: DialogueState::default(),
            system: SystemTurn::default(),
            utterance: "",
        }
    }

    pub fn system(&mut self, system: SystemTurn) {
        self.state.hear(&system);
        self.system = system;
    }

    pub fn fill(&mut self, service: &str, slot: &str, text: &str) {
        let definition = self.schema.service(service).unwrap().slot(slot).unwrap();
        let value = Value::new(text, Source::Host, 1.0).fitted_to(definition).unwrap();
        let turn = self.state.turns();
        self.state.service_mut(service).record_mut(slot).replace(Some(value), turn);
    }

    pub fn next_turn(&mut self) {
        self.state.close_turn(Vec::new());
        self.system = SystemTurn::default();
    }

    pub fn frame(&self, service: &str) -> Frame<'_> {
        let service = self.schema.service(service).unwrap();
        Frame::new(&self.schema, service, self.utterance, &self.system, &self.state)
    }
}

pub fn span(range: std::ops::Range<usize>, probability: f32) -> crate::Proposal {
    let reading = crate::Reading::Span { speaker: crate::Speaker::User, range };
    crate::Proposal { reading, probability }
}

/// A decision's edits as `slot=value`, or `slot=` for a cleared slot.
pub fn edits(decision: &super::Decision) -> Vec<String> {
    let show = |edit: &super::Edit| {
        format!("{}={}", edit.slot, edit.value.as_ref().map(Value::to_string).unwrap_or_default())
    };
    decision.edits.iter().map(show).collect()
}
