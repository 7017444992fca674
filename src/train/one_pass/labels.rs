//! The right answers to the default system's questions.

use std::ops::Range;

use crate::corpus::labels::Label;
use crate::corpus::sgd::{self, Exchange};
use crate::model::one_pass::questions::{Origin, Questions, Rivals};
use crate::model::passage::{Passage, Spot};
use crate::train::fit::Fit;
use crate::{Candidate, Slot, Speaker, Value};

const TAG_WEIGHT: f32 = 0.15;
const SPAN_WEIGHT: f32 = 0.5;
const MENTION_WEIGHT: f32 = 0.2;
const INTENT_WEIGHT: f32 = 0.7;

/// A frame's questions, and what answers them.
pub(super) struct Truth<'a> {
    pub questions: Questions<'a>,
    pub passage: &'a Passage,
    /// With all the system's acts, whether or not the frame shows them.
    pub exchange: &'a Exchange<'a>,
    /// Whether values to carry over were taken from the state, so that their slots stay as they are.
    pub lacks_sources: bool,
}

impl Truth<'_> {
    /// Whether the system's newest value for a slot is the labelled one.
    fn system_is_right(&self, slot: &Slot, label: &Label<'_>) -> bool {
        let remembered = self.questions.frame.state().system_value(&slot.name);
        match self.spoken(slot) {
            [only] => label.accepts(only),
            _ => remembered
                .and_then(|(value, _)| value.text())
                .is_some_and(|text| label.accepts(text)),
        }
    }

    /// Labels do not say which words give a member. Of those that name it, or else of all, the
    /// piece that the model finds likeliest must speak for the slot, and the others may.
    fn member_claims(&self, slot: usize, label: &Label<'_>) -> Vec<Claim> {
        let (questions, frame) = (&self.questions, self.questions.frame);
        let (definition, layout) = questions.slot(slot);
        let Some(names) = &definition.members else { return Vec::new() };
        let has_other_source = self.system_is_right(definition, label)
            || frame.candidates.iter().any(|candidate| label.accepts(candidate.text));
        let mut claims = Vec::new();
        for member in layout.members.iter().filter(|member| label.accepts(&names[member.index])) {
            let is_new = !label.is_unchanged && !member.is_held;
            let is_said = is_new && (!member.places.is_empty() || !has_other_source);
            let mut places = member.places.clone();
            if places.is_empty() && is_new {
                places.push(0..questions.claims.len());
            }
            let likeliest = (places.iter().cloned().flatten().filter(|_| is_said))
                .max_by(|&a, &b| questions.claims[a][slot].total_cmp(&questions.claims[b][slot]));
            claims.extend(likeliest.map(|piece| Claim {
                slot,
                pieces: piece..piece + 1,
                is_firm: true,
            }));
            claims.extend(places.into_iter().map(|pieces| Claim { slot, pieces, is_firm: false }));
        }
        claims
    }

    /// The values that the system's acts gave a slot in this turn.
    fn spoken(&self, slot: &Slot) -> &[String] {
        let service = &self.questions.frame.service.name;
        let mut acts = self.exchange.system.acts.iter().rev().filter(|act| !act.values.is_empty());
        acts.find(|act| act.service == *service && act.slot.as_ref() == Some(&slot.name))
            .map_or(&[], |act| &act.values)
    }
}

/// The pieces of the user's text that speak for a slot.
struct Claim {
    slot: usize,
    pieces: Range<usize>,
    /// If not, the slot may take them or leave them.
    is_firm: bool,
}

impl Fit<'_> {
    pub(super) fn frame(&mut self, truth: &Truth<'_>) {
        let Truth { questions, exchange, .. } = truth;
        let frame = questions.frame;
        let gold = exchange.frame(&frame.service.name);
        self.ask(&questions.relevance(), 1.0, |answer| answer == gold.is_some());
        let slots = 0..questions.layout.slots.len();
        if !exchange.system.acts.is_empty() && !frame.system.text.is_empty() {
            slots.clone().for_each(|slot| self.mention(truth, slot));
        }
        // The other heads assume that the turn is about the service. Small talk is the exception,
        // because a host that names the service hands it over too.
        let state = gold.and_then(|gold| gold.state.as_ref());
        if state.is_none() && !exchange.user.frames.is_empty() {
            return;
        }
        let intent = state.map_or(frame.state().intent(), sgd::State::intent);
        self.ask(&questions.intent(), INTENT_WEIGHT, |answer| {
            answer.map(|i| frame.service.intents[i].name.as_str()) == intent
        });
        let mut claims = Vec::new();
        for slot in slots {
            let definition = questions.slot(slot).0;
            let is_requested =
                state.is_some_and(|state| state.requested_slots.contains(&definition.name));
            self.ask(&questions.requested(slot), 1.0, |answer| answer == is_requested);
            let label = match gold {
                Some(gold) => Label::new(frame, definition, gold),
                None => Label { values: &[], is_unchanged: true, spans: Vec::new() },
            };
            let spans = truth.passage.spots(Speaker::User, &label.spans);
            let claim = |[first, last]: &[Spot; 2]| Claim {
                slot,
                pieces: first.piece..last.piece + 1,
                is_firm: true,
            };
            claims.extend(spans.iter().map(claim));
            claims.extend(truth.member_claims(slot, &label));
            self.value(truth, slot, &label, spans);
        }
        for rivals in [Rivals::FreeForm, Rivals::All] {
            let competes = |claim: &&Claim| {
                rivals == Rivals::All || questions.slot(claim.slot).0.members.is_none()
            };
            for (piece, question) in questions.tags(rivals).iter().enumerate() {
                let here =
                    || claims.iter().filter(competes).filter(|claim| claim.pieces.contains(&piece));
                let is_taken = here().any(|claim| claim.is_firm);
                self.ask(question, TAG_WEIGHT, |tag| {
                    tag.map_or(!is_taken, |slot| {
                        here().any(|claim| claim.slot == slot && claim.is_firm == is_taken)
                    })
                });
            }
        }
    }

    fn mention(&mut self, truth: &Truth<'_>, slot: usize) {
        let definition = truth.questions.slot(slot).0;
        let spoken = truth.spoken(definition);
        // A choice of several gives no one value.
        let spoken = if spoken.len() == 1 { spoken } else { &[] };
        if let Some(members) = &definition.members {
            let member = spoken.first().and_then(|text| definition.admit(text));
            self.ask(&truth.questions.mentioned_member(slot), 2.0 * MENTION_WEIGHT, |answer| {
                answer.map(|i| members[i].as_str()) == member
            });
        } else {
            let spans = truth.passage.spots_in_system_text(spoken);
            if spans.is_empty() == spoken.is_empty() {
                self.ends(&truth.questions.mention(slot), MENTION_WEIGHT, &spans);
            }
        }
    }

    /// Every source that gives the right value is right.
    fn value(
        &mut self,
        truth: &Truth<'_>,
        slot: usize,
        label: &Label<'_>,
        mut spans: Vec<[Spot; 2]>,
    ) {
        let (questions, frame) = (&truth.questions, truth.questions.frame);
        let definition = questions.slot(slot).0;
        let is_new = !label.is_unchanged && !label.is_dontcare() && !label.values.is_empty();
        let system_is_right = truth.system_is_right(definition, label);
        if is_new && spans.is_empty() && !system_is_right {
            spans = truth.passage.spots_in_system_text(label.values);
        }
        let is_member = |index: usize| {
            definition.members.as_ref().is_some_and(|members| label.accepts(&members[index]))
        };
        let said = match &definition.members {
            _ if definition.is_list => f32::from(is_new),
            Some(_) if is_new => questions.member(slot).chance(questions.outputs, is_member),
            Some(_) => 0.0,
            None => f32::from(!spans.is_empty() && !label.values.is_empty()),
        };
        // Another service may happen to hold what the user says, or what the slot held before.
        let mut members = questions.slot(slot).1.members.iter();
        let is_named =
            !label.spans.is_empty() || members.any(|m| is_member(m.index) && !m.places.is_empty());
        let carries =
            |candidate: &Candidate<'_>| is_new && !is_named && label.accepts(candidate.text);
        let has_source = said > 0.0 || system_is_right || frame.candidates.iter().any(carries);
        let stays = label.is_unchanged || truth.lacks_sources && is_new && !has_source;
        let shares = self.partial(&questions.origin(slot), 1.0, |origin| match origin {
            Origin::Unchanged => f32::from(stays),
            Origin::DontCare => f32::from(label.is_dontcare()),
            Origin::Cleared => f32::from(label.values.is_empty() && !label.is_unchanged),
            Origin::Said => said,
            Origin::System => f32::from(system_is_right),
            Origin::Carried(i) => f32::from(carries(&frame.candidates[i])),
        });
        if definition.is_list {
            let held = frame.state().value(&definition.name).map(Value::items).unwrap_or_default();
            for (index, question) in questions.listed(slot).iter().filter(|_| !label.is_dontcare())
            {
                let is_listed = if definition.members.is_some() {
                    is_member(*index)
                } else {
                    label.accepts(&held[*index].to_string())
                };
                self.ask(question, SPAN_WEIGHT, |answer| answer == is_listed);
            }
        } else if definition.members.is_some() {
            // The origin's loss already holds this one's value; only its gradient is new.
            let share = shares
                .iter()
                .find(|(origin, _)| *origin == Origin::Said)
                .map_or(0.0, |said| said.1);
            let loss = self.loss;
            self.ask(&questions.member(slot), share.max(0.2 * f32::from(is_new)), is_member);
            self.loss = loss;
        } else if !spans.is_empty() {
            self.ends(&questions.span(slot), SPAN_WEIGHT, &spans);
        }
    }
}
