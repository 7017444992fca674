//! The loss: for each question, the negative log of the probability of its right answers.

use std::ops::Range;

use crate::corpus::labels::{Label, occurrences};
use crate::corpus::sgd::{self, Exchange};
use crate::model::one_pass::Passage;
use crate::model::one_pass::questions::{Origin, Question, Questions, Spot};
use crate::{Slot, Speaker, Value};

const TAG_WEIGHT: f32 = 0.25;
const SPAN_WEIGHT: f32 = 0.5;
const MENTION_WEIGHT: f32 = 0.2;
const INTENT_WEIGHT: f32 = 0.7;

/// A frame's questions, and what answers them.
pub(super) struct Truth<'a> {
    pub questions: Questions<'a>,
    pub passage: &'a Passage,
    /// With all the system's acts, whether or not the frame shows them.
    pub exchange: &'a Exchange<'a>,
}

impl Truth<'_> {
    /// The pieces that lie in each of some byte ranges of one side's whole text.
    fn pieces(&self, speaker: Speaker, ranges: &[Range<usize>]) -> Vec<[Spot; 2]> {
        let side = self.passage.side(speaker);
        let ends = |range: &Range<usize>| {
            let is_inside = |piece: &crate::model::lexicon::Piece| {
                side.offset + piece.bytes.start < range.end
                    && range.start < side.offset + piece.bytes.end
            };
            let ends =
                [side.pieces.iter().position(is_inside)?, side.pieces.iter().rposition(is_inside)?];
            Some(ends.map(|piece| Spot { speaker, piece }))
        };
        ranges.iter().filter_map(ends).collect()
    }

    fn in_system_text(&self, values: &[String]) -> Vec<[Spot; 2]> {
        let side = &self.passage.system;
        let found = values.iter().flat_map(|value| occurrences(&side.text, value));
        self.pieces(
            Speaker::System,
            &found.map(|r| side.offset + r.start..side.offset + r.end).collect::<Vec<_>>(),
        )
    }

    /// The values that the system's acts gave a slot in this turn.
    fn spoken(&self, slot: &Slot) -> &[String] {
        let service = &self.questions.frame.service.name;
        let mut acts = self.exchange.system.acts.iter().rev().filter(|act| !act.values.is_empty());
        acts.find(|act| act.service == *service && act.slot.as_ref() == Some(&slot.name))
            .map_or(&[], |act| &act.values)
    }
}

/// The network's outputs, and the loss and its gradient at them.
pub(super) struct Fit<'a> {
    outputs: &'a [f32],
    pub gradient: Vec<f32>,
    pub loss: f32,
}

impl<'a> Fit<'a> {
    pub fn new(outputs: &'a [f32]) -> Self {
        Self { gradient: vec![0.0; outputs.len()], outputs, loss: 0.0 }
    }

    /// Adds one question's loss, where `credit` says how right each answer is. Returns each
    /// answer's share of the credit earned, or nothing if no answer is right.
    fn partial<A: Copy>(
        &mut self,
        question: &Question<A>,
        weight: f32,
        credit: impl Fn(A) -> f32,
    ) -> Vec<(A, f32)> {
        let answers = question.answers(self.outputs);
        let earned: f32 = answers.iter().map(|&(answer, p)| p * credit(answer)).sum();
        if earned < f32::MIN_POSITIVE {
            return Vec::new();
        }
        self.loss -= weight * earned.ln();
        let share = |((answer, p), (_, logit)): (
            (A, f32),
            &(A, crate::model::one_pass::questions::Logit),
        )| {
            let share = p * credit(answer) / earned;
            // Subnormal gradients would slow every product after them.
            if (p - share).abs() > 1e-7 {
                logit.terms.iter().for_each(|&(position, factor)| {
                    self.gradient[position] += weight * factor * (p - share)
                });
            }
            (answer, share)
        };
        answers.into_iter().zip(&question.0).map(share).collect()
    }

    fn ask<A: Copy>(&mut self, question: &Question<A>, weight: f32, is_right: impl Fn(A) -> bool) {
        self.partial(question, weight, |answer| f32::from(is_right(answer)));
    }

    /// With no spans, the right answer is none.
    fn ends(&mut self, questions: [Question<Option<Spot>>; 2], weight: f32, spans: &[[Spot; 2]]) {
        for (end, question) in questions.iter().enumerate() {
            self.ask(question, weight, |spot| {
                spot.map_or(spans.is_empty(), |spot| spans.iter().any(|span| span[end] == spot))
            });
        }
    }

    pub fn frame(&mut self, truth: &Truth<'_>) {
        let Truth { questions, exchange, .. } = truth;
        let frame = questions.frame;
        let gold = exchange.user.frames.iter().find(|gold| gold.service == frame.service.name);
        self.ask(&questions.relevance(), 1.0, |answer| answer == gold.is_some());
        let slots = 0..questions.layout.slots.len();
        if !exchange.system.acts.is_empty() && !frame.system.text.is_empty() {
            slots.clone().for_each(|slot| self.mention(truth, slot));
        }
        // The other heads assume that the turn is about the service. Small talk is the exception,
        // because a host that names the service hands it over too.
        let is_small_talk =
            exchange.user.frames.is_empty() && frame.dialogue.focus().contains(&frame.service.name);
        let state = gold.and_then(|gold| gold.state.as_ref());
        if state.is_none() && !is_small_talk {
            return;
        }
        let intent = state.map_or(frame.state().intent(), sgd::State::intent);
        self.ask(&questions.intent(), INTENT_WEIGHT, |answer| {
            answer.map(|i| frame.service.intents[i].name.as_str()) == intent
        });
        let mut tagged = Vec::new();
        for slot in slots {
            let definition = questions.slot(slot).0;
            let is_requested =
                state.is_some_and(|state| state.requested_slots.contains(&definition.name));
            self.ask(&questions.requested(slot), 1.0, |answer| answer == is_requested);
            let label = match gold {
                Some(gold) => Label::new(frame, definition, gold),
                None => Label { values: &[], is_unchanged: true, spans: Vec::new() },
            };
            let spans = truth.pieces(Speaker::User, &label.spans);
            tagged.extend(spans.iter().map(|[first, last]| (slot, first.piece..=last.piece)));
            self.value(truth, slot, &label, spans);
        }
        for (piece, question) in questions.tags().iter().enumerate() {
            let owners = || {
                tagged.iter().filter(|(_, pieces)| pieces.contains(&piece)).map(|&(slot, _)| slot)
            };
            self.ask(question, TAG_WEIGHT, |tag| {
                tag.map_or(owners().next().is_none(), |slot| owners().any(|owner| owner == slot))
            });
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
            let spans = truth.in_system_text(spoken);
            if spans.is_empty() == spoken.is_empty() {
                self.ends(truth.questions.mention(slot), MENTION_WEIGHT, &spans);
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
        let (questions, frame) = (truth.questions, truth.questions.frame);
        let definition = questions.slot(slot).0;
        let is_new = !label.is_unchanged && !label.is_dontcare() && !label.values.is_empty();
        let remembered =
            frame.state().system_value(&definition.name).and_then(|(value, _)| value.text());
        let system_is_right = match truth.spoken(definition) {
            [only] => label.accepts(only),
            _ => remembered.is_some_and(|text| label.accepts(text)),
        };
        if is_new && spans.is_empty() && !system_is_right {
            spans = truth.in_system_text(label.values);
        }
        let is_member = |index: usize| {
            definition.members.as_ref().is_some_and(|members| label.accepts(&members[index]))
        };
        let said = match &definition.members {
            _ if definition.is_list => f32::from(is_new),
            Some(_) if is_new => questions
                .member(slot)
                .answers(self.outputs)
                .iter()
                .filter(|a| is_member(a.0))
                .map(|a| a.1)
                .sum(),
            Some(_) => 0.0,
            None => f32::from(!spans.is_empty() && !label.values.is_empty()),
        };
        let shares = self.partial(&questions.origin(slot), 1.0, |origin| match origin {
            Origin::Unchanged => f32::from(label.is_unchanged),
            Origin::DontCare => f32::from(label.is_dontcare()),
            Origin::Cleared => f32::from(label.values.is_empty() && !label.is_unchanged),
            Origin::Said => said,
            Origin::System => f32::from(system_is_right),
            // Another service may happen to hold what the user says, or what the slot held before.
            Origin::Carried(i) => f32::from(
                is_new && label.spans.is_empty() && label.accepts(frame.candidates[i].text),
            ),
        });
        if definition.is_list {
            let held = frame.state().value(&definition.name).map(Value::items).unwrap_or_default();
            for (index, question) in questions.listed(slot).iter().filter(|_| is_new) {
                let stays = if definition.members.is_some() {
                    is_member(*index)
                } else {
                    label.accepts(&held[*index].to_string())
                };
                self.ask(question, SPAN_WEIGHT, |answer| answer == stays);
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
            self.ends(questions.span(slot), SPAN_WEIGHT, &spans);
        }
    }
}
