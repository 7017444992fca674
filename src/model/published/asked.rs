//! What a published system asks about a frame, and the evidence in the answers.

use super::sheet::{Head, Row, Sheet};
use super::{golomb, sppd};
use crate::model::System;
use crate::model::lexicon::{Lexicon, PieceId, as_words};
use crate::model::logit::Question;
use crate::model::passage::Passage;
use crate::model::proposals::{Ends, best, likely_spans, member};
use crate::{Evidence, Frame, Result, Service, Speaker, Status, SystemTurn};

/// The most pieces that are read of a name with its description, or of the system's acts. With
/// the user's window, the longest pair then fits the encoder's positions.
pub(super) const SENTENCE_PIECES: usize = 112;

/// A slot's status.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Gate {
    Unchanged,
    Active,
    DontCare,
}

impl Gate {
    pub(super) fn question(cls: Row) -> Question<Self> {
        let heads = [
            (Self::Unchanged, Head::Unchanged),
            (Self::Active, Head::Active),
            (Self::DontCare, Head::DontCare),
        ];
        Question(heads.map(|(gate, head)| (gate, cls.score(head))).into())
    }
}

/// A part of a frame's input that training may leave out. Slots and members are named by their
/// positions in the service.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "train"), expect(dead_code))]
pub(crate) enum Pair {
    Intent,
    Request {
        slot: usize,
    },
    Status {
        slot: usize,
    },
    Value {
        slot: usize,
        member: usize,
    },
    Tagging {
        slot: usize,
    },
    /// GOLOMB's one sequence for everything about a slot.
    Question {
        slot: usize,
    },
}

/// How a slot's value is asked for.
#[derive(Default)]
pub(crate) enum Values {
    #[default]
    None,
    EachMember(Vec<(usize, Question<bool>)>),
    OneMember(Question<usize>),
    Span(Ends),
}

#[derive(Default)]
pub(crate) struct AskedSlot {
    pub requested: Option<Question<bool>>,
    pub gate: Option<Question<Gate>>,
    pub values: Values,
}

#[derive(Default)]
pub(crate) struct Asked {
    /// Readings of the intent, to be averaged. The answers are positions in the service's intents.
    pub intents: Vec<Question<Option<usize>>>,
    /// For each of the service's slots.
    pub slots: Vec<AskedSlot>,
}

/// One window of a frame, to be written on a sheet.
pub(crate) struct Prompt<'a> {
    pub system: System,
    pub lexicon: &'a Lexicon,
    pub frame: &'a Frame<'a>,
    /// Gives the words. In training it may be a paraphrase, with items in the same positions.
    pub wording: &'a Service,
    pub passage: &'a Passage,
    pub withhold_intent: bool,
}

impl Prompt<'_> {
    /// The windows that hold the user's words. Only GOLOMB's also hold the system's.
    pub fn passages(system: System, lexicon: &Lexicon, frame: &Frame<'_>) -> Result<Vec<Passage>> {
        let text = if system == System::Golomb { frame.system.text.as_str() } else { "" };
        // Only ASCII, so that every byte keeps its place.
        let [text, utterance] = [text, frame.utterance].map(str::to_ascii_lowercase);
        let mut passages = Passage::all(lexicon, &SystemTurn::new(text), &utterance)?;
        passages.retain(|passage| passage.has_reply);
        Ok(passages)
    }

    /// Writes the pairs that `keep` picks.
    pub fn ask(&self, sheet: &mut Sheet, keep: &mut dyn FnMut(Pair) -> bool) -> Result<Asked> {
        match self.system {
            System::Golomb => golomb::ask(self, sheet, keep),
            _ => sppd::ask(self, sheet, keep),
        }
    }
}

/// The pieces of `name : text`, in lower case.
pub(super) fn sentence(lexicon: &Lexicon, name: &str, text: &str) -> Result<Vec<PieceId>> {
    lexicon.ids(&format!("{} : {text}", as_words(name)).to_lowercase(), SENTENCE_PIECES)
}

impl Asked {
    pub(super) fn evidence(
        &self,
        service: &Service,
        passage: &Passage,
        outputs: &[f32],
    ) -> Evidence {
        let mut evidence = Evidence::new(service);
        for (intent, probability) in self.intents.iter().flat_map(|q| q.answers(outputs)) {
            let share = probability / self.intents.len() as f32;
            intent.into_iter().for_each(|intent| evidence.intents[intent] += share);
        }
        let member = |(index, probability)| member(Speaker::User, index, probability);
        for (asked, slot) in self.slots.iter().zip(&mut evidence.slots) {
            slot.requested = asked.requested.as_ref().map_or(0.0, |q| q.yes(outputs));
            if let Some(gate) = &asked.gate {
                let [unchanged, active, dontcare] = [Gate::Unchanged, Gate::Active, Gate::DontCare]
                    .map(|wanted| gate.chance(outputs, |gate| gate == wanted));
                slot.status = Status { unchanged, active, dontcare, cleared: 0.0 };
            }
            // Where "no value" is likelier there is none, or Algorithm 1 would take any.
            slot.values = match &asked.values {
                Values::None => Vec::new(),
                Values::EachMember(members) => {
                    let all = members.iter().map(|(index, q)| (*index, q.yes(outputs)));
                    best(all.filter(|&(_, probability)| probability > 0.5).map(member).collect())
                }
                Values::OneMember(q) => best(q.answers(outputs).into_iter().map(member).collect()),
                Values::Span(ends) => likely_spans(ends, passage, outputs),
            };
        }
        evidence
    }
}
