//! The right answers to a published system's questions, and which of them are worth asking.

use crate::corpus::labels::Label;
use crate::corpus::sgd;
use crate::model::System;
use crate::model::passage::Spot;
use crate::model::published::{Asked, Gate, Pair, Prompt, Values};
use crate::train::fit::Fit;
use crate::{Slot, Speaker};

/// The most that a pair weighs, to make up for those like it that were left out. In full, a few
/// rare mistakes would drown out the rest of a step.
const HEAVIEST: f32 = 6.0;

struct SlotLesson {
    is_requested: bool,
    gate: Gate,
    /// The members that this exchange gives.
    members: Vec<usize>,
    spans: Vec<[Spot; 2]>,
    /// Whether it is filled, or the system has named it, so that it is easily taken to change.
    is_in_play: bool,
}

pub(super) struct Lesson {
    intent: Option<usize>,
    is_new_intent: bool,
    slots: Vec<SlotLesson>,
    keeps_all: bool,
    /// Whether all of a slot's questions share one sequence.
    is_golomb: bool,
}

impl SlotLesson {
    fn new(prompt: &Prompt<'_>, slot: &Slot, gold: &sgd::Frame) -> Self {
        let Prompt { frame, passage, .. } = *prompt;
        let (label, is_golomb) = (Label::new(frame, slot, gold), prompt.system == System::Golomb);
        let acts = || frame.acts().filter(|act| act.slot.as_ref() == Some(&slot.name));
        let is_visible = !label.is_unchanged && !label.is_from_history(frame, slot);
        let names = slot.members.iter().flatten().enumerate();
        let members = names.filter(|(_, name)| is_visible && label.accepts(name));
        let members: Vec<usize> = members.map(|(index, _)| index).collect();
        let mut spans = passage.spots(Speaker::User, &label.spans);
        if is_golomb && spans.is_empty() && !label.is_unchanged {
            spans = passage.spots_in_system_text(label.values);
        }
        let gate = match label.values {
            _ if label.is_unchanged => Gate::Unchanged,
            _ if label.is_dontcare() => Gate::DontCare,
            // Neither system can clear a slot, and GOLOMB cannot look back for a value.
            [] => Gate::Unchanged,
            _ if is_golomb && members.is_empty() && spans.is_empty() => Gate::Unchanged,
            _ => Gate::Active,
        };
        Self {
            is_requested: gold.state.iter().any(|s| s.requested_slots.contains(&slot.name)),
            is_in_play: acts().next().is_some() || frame.state().slots.contains_key(&slot.name),
            gate,
            members,
            spans,
        }
    }
}

impl Lesson {
    pub fn new(prompt: &Prompt<'_>, gold: &sgd::Frame, keeps_all: bool) -> Self {
        let (frame, intent) = (prompt.frame, gold.state.as_ref().and_then(sgd::State::intent));
        Self {
            intent: frame.service.intents.iter().position(|known| Some(&*known.name) == intent),
            is_new_intent: frame.state().intent() != intent,
            slots: frame.service.slots.iter().map(|s| SlotLesson::new(prompt, s, gold)).collect(),
            keeps_all,
            is_golomb: prompt.system == System::Golomb,
        }
    }

    /// How often a pair is kept: always if its answer is "yes", and more often where a wrong
    /// "yes" is likely.
    pub fn chance(&self, pair: Pair) -> f32 {
        let any = |holds: fn(&SlotLesson) -> bool| self.slots.iter().any(holds);
        let by = |is_positive, is_hard, [hard, easy]: [f32; 2]| match (is_positive, is_hard) {
            (true, _) => 1.0,
            (_, true) => hard,
            _ => easy,
        };
        match pair {
            _ if self.keeps_all => 1.0,
            Pair::Intent => by(false, self.is_new_intent, [0.5, 0.15]),
            Pair::Request { slot } => {
                by(self.slots[slot].is_requested, any(|s| s.is_requested), [0.3, 0.04])
            }
            Pair::Status { slot } => {
                let own = &self.slots[slot];
                by(
                    own.gate != Gate::Unchanged,
                    own.is_in_play || any(|s| s.gate == Gate::Active),
                    [0.35, 0.15],
                )
            }
            Pair::Value { slot, member } => {
                let own = &self.slots[slot];
                by(own.members.contains(&member), own.gate == Gate::Active, [0.4, 0.06])
            }
            Pair::Tagging { slot } => {
                let own = &self.slots[slot];
                by(
                    !own.spans.is_empty(),
                    own.gate == Gate::Active || any(|s| !s.spans.is_empty()),
                    [0.35, 0.1],
                )
            }
            Pair::Question { slot } => {
                let own = &self.slots[slot];
                by(own.gate != Gate::Unchanged || own.is_requested, own.is_in_play, [0.3, 0.15])
            }
        }
    }

    pub fn fit(&self, asked: &Asked, fit: &mut Fit<'_>) {
        let weight = if self.is_golomb { 1.0 } else { self.chance(Pair::Intent).recip() };
        for question in &asked.intents {
            fit.ask(question, weight / asked.intents.len() as f32, |intent| intent == self.intent);
        }
        for (slot, (own, asked)) in self.slots.iter().zip(&asked.slots).enumerate() {
            let weight = |pair| {
                let pair = if self.is_golomb { Pair::Question { slot } } else { pair };
                self.chance(pair).recip().min(HEAVIEST)
            };
            if let Some(question) = &asked.requested {
                fit.ask(question, weight(Pair::Request { slot }), |yes| yes == own.is_requested);
            }
            if let Some(question) = &asked.gate {
                fit.ask(question, weight(Pair::Status { slot }), |gate| gate == own.gate);
            }
            match &asked.values {
                Values::None => {}
                Values::EachMember(members) => {
                    for &(member, ref question) in members {
                        let is_given = own.members.contains(&member);
                        fit.ask(question, weight(Pair::Value { slot, member }), |yes| {
                            yes == is_given
                        });
                    }
                }
                Values::OneMember(question) => fit.ask(question, 1.0, |i| own.members.contains(&i)),
                Values::Span(ends) => {
                    fit.ends(ends, weight(Pair::Tagging { slot }) / 2.0, &own.spans)
                }
            }
        }
    }
}
