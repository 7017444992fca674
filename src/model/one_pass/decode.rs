//! From the network's scores to [`Evidence`].

use std::cell::OnceCell;
use std::ops::Range;

use super::questions::{Origin, Questions, Rivals};
use crate::model::passage::Passage;
use crate::model::proposals::{best, likely_spans, member, spans};
use crate::{Evidence, Proposal, SlotEvidence, Sources, Speaker, Status};

/// How sure a tag must be for an "and" or a comma to be inside one item, not between two.
const JOINING: f32 = 0.95;
/// How much rarer in training than in use are the turns that do not concern a service that is out
/// of focus. The trainer's sampler draws few of them, so the learned odds are too high by this.
const BYSTANDERS: f32 = 6.0;

pub(super) struct Decoder<'a> {
    questions: Questions<'a>,
    passage: &'a Passage,
    /// Only list slots need them.
    tags: OnceCell<Vec<Vec<f32>>>,
}

impl<'a> Decoder<'a> {
    pub fn new(questions: Questions<'a>, passage: &'a Passage) -> Self {
        Self { questions, passage, tags: OnceCell::new() }
    }

    /// The evidence for the service. Slots that are not on the card say nothing.
    pub fn evidence(&self) -> Evidence {
        let mut evidence = Evidence::new(self.questions.frame.service);
        evidence.relevance = self.relevance();
        for (intent, probability) in self.questions.intent().answers(self.questions.outputs) {
            intent.into_iter().for_each(|intent| evidence.intents[intent] = probability);
        }
        for (slot, layout) in self.questions.layout.slots.iter().enumerate() {
            evidence.slots[layout.index] = self.slot(slot);
        }
        evidence
    }

    fn relevance(&self) -> f32 {
        let (frame, learned) =
            (self.questions.frame, self.questions.relevance().yes(self.questions.outputs));
        let in_focus = frame.dialogue.focus().contains(&frame.service.name);
        learned / (learned + (1.0 - learned) * if in_focus { 1.0 } else { BYSTANDERS })
    }

    fn slot(&self, slot: usize) -> SlotEvidence {
        let frame = self.questions.frame;
        let mut status = Status { unchanged: 0.0, ..Status::default() };
        let mut sources = Sources { system: 0.0, carried: vec![0.0; frame.candidates.len()] };
        let mut said = 0.0;
        for (origin, probability) in self.questions.origin(slot).answers(self.questions.outputs) {
            *match origin {
                Origin::Unchanged => &mut status.unchanged,
                Origin::DontCare => &mut status.dontcare,
                Origin::Cleared => &mut status.cleared,
                Origin::Said => &mut said,
                Origin::System => &mut sources.system,
                Origin::Carried(index) => &mut sources.carried[index],
            } = probability;
        }
        status.active = said + sources.system + sources.carried.iter().sum::<f32>();
        let mut evidence = SlotEvidence {
            requested: self.questions.requested(slot).yes(self.questions.outputs),
            related: sources.carried.iter().map(|p| p / status.active.max(1e-9)).collect(),
            mention: if frame.system.acts.is_empty() { self.mention(slot) } else { None },
            sources: Some(sources),
            status,
            ..SlotEvidence::default()
        };
        let definition = self.questions.slot(slot).0;
        if definition.is_list {
            self.list(slot, &mut evidence);
        } else if said > 1e-3 {
            evidence.values = match definition.members {
                Some(_) => self.members(slot),
                None => spans(&self.questions.span(slot), self.passage, self.questions.outputs),
            };
            evidence.values.iter_mut().for_each(|proposal| proposal.probability *= said);
        }
        evidence
    }

    fn members(&self, slot: usize) -> Vec<Proposal> {
        let answers = self.questions.member(slot).answers(self.questions.outputs).into_iter();
        best(
            answers.map(|(index, probability)| member(Speaker::User, index, probability)).collect(),
        )
    }

    fn mention(&self, slot: usize) -> Option<Proposal> {
        if self.passage.system.pieces.is_empty() {
            return None;
        }
        if self.questions.slot(slot).0.members.is_some() {
            let answers =
                self.questions.mentioned_member(slot).answers(self.questions.outputs).into_iter();
            let (index, probability) = answers.max_by(|a, b| a.1.total_cmp(&b.1))?;
            return Some(member(Speaker::System, index?, probability));
        }
        likely_spans(&self.questions.mention(slot), self.passage, self.questions.outputs)
            .into_iter()
            .next()
    }

    fn list(&self, slot: usize, evidence: &mut SlotEvidence) {
        let definition = self.questions.slot(slot).0;
        let held = self
            .questions
            .frame
            .state()
            .value(&definition.name)
            .map(|list| list.items())
            .unwrap_or_default();
        let members = &self.questions.slot(slot).1.members;
        evidence.kept = vec![1.0; held.len()];
        for (index, question) in self.questions.listed(slot) {
            let probability = question.yes(self.questions.outputs);
            let position = match &definition.members {
                Some(members) => held.iter().position(|item| item.text() == Some(&members[index])),
                None => Some(index),
            };
            match position {
                Some(position) => {
                    evidence.kept[position] = probability;
                    // "Take the olives off" drops one item, and does not clear the list.
                    if members.iter().any(|shown| shown.index == index && !shown.places.is_empty())
                    {
                        evidence.status.active += std::mem::take(&mut evidence.status.cleared);
                    }
                }
                None => evidence.values.push(member(Speaker::User, index, probability)),
            }
        }
        // Each run of whole words with this slot's tag is an item.
        let tags = self.tags.get_or_init(|| self.questions.tag_probabilities(Rivals::FreeForm));
        let side = &self.passage.user;
        let tag = |pieces: &Range<usize>| {
            tags[pieces.clone()].iter().map(|tags| tags[slot]).sum::<f32>() / pieces.len() as f32
        };
        let is_tagged = |word: &Range<usize>| {
            let joins = ["and", ",", "&"].contains(&side.text_of(word.clone()));
            tag(word) > if joins { JOINING } else { 0.5 }
        };
        for run in side.words().chunk_by(|a, b| is_tagged(a) == is_tagged(b)) {
            if is_tagged(&run[0]) {
                let run = run[0].start..run[run.len() - 1].end;
                let reading = self.passage.reading(Speaker::User, run.start, run.end - 1);
                evidence.values.push(Proposal { reading, probability: tag(&run) });
            }
        }
    }
}
