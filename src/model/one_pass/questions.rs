//! The choices that the network's scores decide, each a softmax over named answers. Tracking
//! reads the probabilities, and training pushes them toward the labels.

use super::layout::{Layout, SlotLayout};
use super::network::{Pair, Scores, Unary};
use crate::{Frame, Slot, Speaker, Value};

/// How much of a member's or a tag's score counts toward "said".
const SUPPORT: f32 = 0.6;

/// How far below the best member's score another's may be, and still count as named with it.
const NAMED_TOO: f32 = 3.0;

/// A weighted sum of the network's outputs, and a constant.
#[derive(Clone, Copy, Default)]
pub(crate) struct Logit {
    /// Positions and weights.
    pub terms: [(usize, f32); 6],
    prior: f32,
}

impl Logit {
    fn of(positions: &[usize]) -> Self {
        let mut logit = Self::default();
        logit.terms.iter_mut().zip(positions).for_each(|(term, &position)| *term = (position, 1.0));
        logit
    }

    fn value(&self, outputs: &[f32]) -> f32 {
        self.prior
            + self.terms.iter().map(|&(position, weight)| outputs[position] * weight).sum::<f32>()
    }
}

/// Answers that exclude each other.
pub(crate) struct Question<A>(pub Vec<(A, Logit)>);

impl<A: Copy> Question<A> {
    /// Each answer with its probability.
    pub fn answers(&self, outputs: &[f32]) -> Vec<(A, f32)> {
        let mut answers: Vec<(A, f32)> =
            self.0.iter().map(|(a, logit)| (*a, logit.value(outputs))).collect();
        let highest = answers.iter().fold(f32::MIN, |highest, (_, x)| highest.max(*x));
        answers.iter_mut().for_each(|(_, x)| *x = (*x - highest).max(-40.0).exp());
        let total: f32 = answers.iter().map(|(_, x)| x).sum();
        answers.iter_mut().for_each(|(_, x)| *x /= total);
        answers
    }
}

impl Question<bool> {
    pub fn yes(&self, outputs: &[f32]) -> f32 {
        self.answers(outputs)[0].1
    }
}

/// Where a slot's value after the turn comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    Unchanged,
    DontCare,
    Cleared,
    /// The text of this exchange.
    Said,
    /// The system's newest value for the slot.
    System,
    /// A position in the frame's candidates.
    Carried(usize),
}

/// A piece of the passage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    pub speaker: Speaker,
    pub piece: usize,
}

/// The questions about one frame. Slots are named by their position in the layout.
#[derive(Clone, Copy)]
pub(crate) struct Questions<'a> {
    pub frame: &'a Frame<'a>,
    pub layout: &'a Layout,
    pub scores: Scores,
    pub outputs: &'a [f32],
    /// The frame's position in its batch.
    pub position: usize,
}

impl<'a> Questions<'a> {
    pub fn slot(&self, slot: usize) -> (&'a Slot, &'a SlotLayout) {
        let layout = &self.layout.slots[slot];
        (&self.frame.service.slots[layout.index], layout)
    }

    pub fn is_settable(&self, slot: usize) -> bool {
        self.frame.service.is_settable(&self.slot(slot).0.name)
    }

    fn pair(&self, slot: usize, head: Pair, row: usize) -> usize {
        self.scores.pair(self.position, slot, head, row - self.layout.rows.start)
    }

    fn alone(&self, row: usize, head: Unary) -> Logit {
        Logit::of(&[self.scores.unary(row, head)])
    }

    fn whether(logit: Logit) -> Question<bool> {
        Question(vec![(true, logit), (false, Logit::default())])
    }

    fn spots(&self, speaker: Speaker) -> impl Iterator<Item = (Spot, usize)> + use<> {
        let rows = match speaker {
            Speaker::User => self.layout.user.clone(),
            Speaker::System => self.layout.system.clone(),
        };
        rows.enumerate().map(move |(piece, row)| (Spot { speaker, piece }, row))
    }

    pub fn relevance(&self) -> Question<bool> {
        Self::whether(self.alone(self.layout.service, Unary::Relevance))
    }

    /// The answers are positions in the service's intents.
    pub fn intent(&self) -> Question<Option<usize>> {
        let intents =
            self.layout.intents.clone().enumerate().map(|(index, row)| (Some(index), row));
        let rows = intents.chain([(None, self.layout.service)]);
        Question(rows.map(|(answer, row)| (answer, self.alone(row, Unary::Intent))).collect())
    }

    pub fn requested(&self, slot: usize) -> Question<bool> {
        Self::whether(self.alone(self.slot(slot).1.row, Unary::Requested))
    }

    /// Leaves out what is impossible.
    pub fn origin(&self, slot: usize) -> Question<Origin> {
        let (definition, layout) = self.slot(slot);
        let (frame, state) = (self.frame, self.frame.state());
        let mut answers = vec![(Origin::Unchanged, self.alone(layout.row, Unary::Unchanged))];
        if !self.is_settable(slot) {
            return Question(answers);
        }
        let fits = |text: Option<&str>| {
            !definition.is_list && text.and_then(|t| definition.admit(t)).is_some()
        };
        let in_text =
            !definition.is_list && frame.system.acts.is_empty() && !self.layout.system.is_empty();
        let system_value = state.system_value(&definition.name).and_then(|(value, _)| value.text());
        let others = [
            (Origin::DontCare, Unary::DontCare, true),
            (Origin::Cleared, Unary::Cleared, state.value(&definition.name).is_some()),
            (Origin::Said, Unary::Said, true),
            (Origin::System, Unary::System, in_text || fits(system_value)),
        ];
        let possible = others.into_iter().filter(|&(_, _, is_possible)| is_possible);
        answers.extend(possible.map(|(origin, head, _)| (origin, self.alone(layout.row, head))));
        if let Some((_, said)) = answers.iter_mut().find(|(origin, _)| *origin == Origin::Said) {
            said.terms[1..3].copy_from_slice(&self.support(slot));
        }
        for (index, row) in self.layout.candidates.clone().enumerate() {
            if fits(Some(frame.candidates[index].text)) {
                let own = |head| self.scores.unary(layout.row, head);
                let mut logit = Logit::of(&[
                    own(Unary::Carried),
                    self.scores.unary(row, Unary::Picked),
                    self.pair(slot, Pair::Pick, row),
                ]);
                logit.terms[3] = (own(Unary::Affinity), layout.affinities[index]);
                answers.push((Origin::Carried(index), logit));
            }
        }
        Question(answers)
    }

    /// Terms for the score of "said", from the slot's best member or from the piece whose tag it
    /// wins by most. Noticing a value where it stands is learned sooner than noticing it from the
    /// slot's query.
    fn support(&self, slot: usize) -> [(usize, f32); 2] {
        let score = |terms: &[(usize, f32); 2]| {
            terms.iter().map(|&(at, weight)| self.outputs[at] * weight).sum::<f32>()
        };
        let (definition, layout) = self.slot(slot);
        let member = |row| {
            [self.scores.unary(row, Unary::Picked), self.pair(slot, Pair::Pick, row)]
                .map(|at| (at, SUPPORT))
        };
        let rivals = self.taggable();
        let piece = |row| {
            let rivals = rivals
                .iter()
                .filter(|&&rival| rival != slot)
                .map(|&rival| self.pair(rival, Pair::Tag, row));
            let untagged = self.scores.unary(row, Unary::Untagged);
            let rival = rivals.fold(untagged, |best, at| {
                if self.outputs[at] > self.outputs[best] { at } else { best }
            });
            [(self.pair(slot, Pair::Tag, row), SUPPORT), (rival, -SUPPORT)]
        };
        let all: Vec<_> = match definition.members {
            Some(_) => layout.members.iter().map(|shown| member(shown.row)).collect(),
            None => self.layout.user.clone().map(piece).collect(),
        };
        // Dropping an item changes a list, and gives no value.
        let best = all.into_iter().max_by(|a, b| score(a).total_cmp(&score(b)));
        best.filter(|best| !definition.is_list || score(best) > 0.0).unwrap_or_default()
    }

    /// The slots that compete for the pieces of the user's text.
    fn taggable(&self) -> Vec<usize> {
        let is_free = |&slot: &usize| self.slot(slot).0.members.is_none() && self.is_settable(slot);
        (0..self.layout.slots.len()).filter(is_free).collect()
    }

    fn member_logits(
        &self,
        slot: usize,
        alone: Unary,
        pair: Pair,
    ) -> impl Iterator<Item = (usize, Logit)> {
        self.slot(slot).1.members.iter().map(move |member| {
            (
                member.index,
                Logit::of(&[
                    self.scores.unary(member.row, alone),
                    self.pair(slot, pair, member.row),
                ]),
            )
        })
    }

    /// Which member was said, if one was.
    pub fn member(&self, slot: usize) -> Question<usize> {
        Question(self.member_logits(slot, Unary::Picked, Pair::Pick).collect())
    }

    /// Which member the system's text gives, if any.
    pub fn mentioned_member(&self, slot: usize) -> Question<Option<usize>> {
        let members = self.member_logits(slot, Unary::Mentioned, Pair::MentionStart);
        let none = (None, self.alone(self.slot(slot).1.row, Unary::Mentioned));
        Question(members.map(|(index, logit)| (Some(index), logit)).chain([none]).collect())
    }

    /// For each member or present item of a list slot, whether it is in the list after the turn.
    ///
    /// Lists are rare in the data, so this leans on what other slots teach: a member that is named
    /// joins the list, or leaves it if it was there.
    pub fn listed(&self, slot: usize) -> Vec<(usize, Question<bool>)> {
        let (definition, layout) = self.slot(slot);
        let held = self.frame.state().value(&definition.name).map(Value::items).unwrap_or_default();
        let is_held = |index: usize| {
            definition
                .members
                .as_ref()
                .is_none_or(|members| held.iter().any(|item| item.text() == Some(&members[index])))
        };
        // The member head shuns what the user turns down, so it cannot say what to drop.
        let by_words = definition.members.is_none()
            || layout.members.iter().any(|shown| shown.is_quoted && is_held(shown.index));
        let picks = self.member(slot).0;
        let value = |logit: &Logit| logit.value(self.outputs);
        let best = picks
            .iter()
            .map(|pick| pick.1)
            .max_by(|a, b| value(a).total_cmp(&value(b)))
            .unwrap_or_default();
        let mut questions = Vec::new();
        let members = self.member_logits(slot, Unary::Listed, Pair::End).zip(&picks);
        for (((index, mut logit), (_, pick)), shown) in members.zip(&layout.members) {
            let sign = if is_held(index) { -1.0 } else { 1.0 };
            if by_words {
                logit.prior = sign * if shown.is_quoted { NAMED_TOO } else { -NAMED_TOO };
            } else {
                for term in 0..2 {
                    logit.terms[2 + term] = (pick.terms[term].0, sign);
                    logit.terms[4 + term] = (best.terms[term].0, -sign);
                }
                logit.prior = sign * NAMED_TOO;
            }
            questions.push((index, Self::whether(logit)));
        }
        questions
    }

    /// Where the value starts and ends, if one was said. Never `None`.
    pub fn span(&self, slot: usize) -> [Question<Option<Spot>>; 2] {
        [Pair::Start, Pair::End].map(|head| {
            let spots = self.spots(Speaker::System).chain(self.spots(Speaker::User));
            Question(
                spots
                    .map(|(spot, row)| (Some(spot), Logit::of(&[self.pair(slot, head, row)])))
                    .collect(),
            )
        })
    }

    /// Where the system's text gives the slot a value, if it does.
    pub fn mention(&self, slot: usize) -> [Question<Option<Spot>>; 2] {
        [Pair::MentionStart, Pair::MentionEnd].map(|head| {
            let spots = self
                .spots(Speaker::System)
                .map(|(spot, row)| (Some(spot), Logit::of(&[self.pair(slot, head, row)])));
            let none = Logit::of(&[
                self.pair(slot, head, self.layout.rows.start),
                self.scores.unary(self.slot(slot).1.row, Unary::Mentioned),
            ]);
            Question(spots.chain([(None, none)]).collect())
        })
    }

    /// For each piece of the user's text, which free-form slot's value it is in. Slots compete
    /// here, and a list slot can have several spans.
    pub fn tags(&self) -> Vec<Question<Option<usize>>> {
        let slots = self.taggable();
        let tag = |row| {
            let slots = slots
                .iter()
                .map(|&slot| (Some(slot), Logit::of(&[self.pair(slot, Pair::Tag, row)])));
            Question(slots.chain([(None, self.alone(row, Unary::Untagged))]).collect())
        };
        self.layout.user.clone().map(tag).collect()
    }
}
