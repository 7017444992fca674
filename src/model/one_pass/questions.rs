//! The choices that the network's scores decide about a frame.

use super::layout::{Layout, MemberLayout, SlotLayout};
use super::network::{Pair, Scores, Unary};
use crate::model::logit::{Logit, Question};
use crate::model::passage::Spot;
use crate::model::proposals::Ends;
use crate::{Frame, Slot, Speaker};

/// How much of a member's or a tag's score counts toward "said".
const SUPPORT: f32 = 0.6;

/// The log odds, before anything is learned, that a member joins or leaves a list when it is
/// named, and that it does not when it is not.
const NAMING: f32 = 3.0;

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

/// Which slots compete for the pieces of the user's text.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rivals {
    /// For the text of a value.
    FreeForm,
    /// Also for words that name or imply a member, so that "two seats" is not also two bags.
    All,
}

/// The questions about one frame. Slots are named by their position in the layout.
pub(crate) struct Questions<'a> {
    pub frame: &'a Frame<'a>,
    pub layout: &'a Layout,
    pub outputs: &'a [f32],
    scores: Scores,
    /// The frame's position in its batch.
    position: usize,
    /// For each piece of the user's text, the probability that it speaks for each slot.
    pub claims: Vec<Vec<f32>>,
    /// For each piece of the user's text, the two best answers of its free-form tag.
    leaders: Vec<Vec<(Option<usize>, Logit)>>,
}

/// A probability as a number from -2 to 2, for a head to weigh. No gradient flows back through it.
fn strength(probability: f32) -> f32 {
    let probability = probability.clamp(0.018, 0.982);
    (probability / (1.0 - probability)).ln() / 2.0
}

impl<'a> Questions<'a> {
    pub fn new(
        frame: &'a Frame<'a>,
        (position, layout): (usize, &'a Layout),
        scores: Scores,
        outputs: &'a [f32],
    ) -> Self {
        let (claims, leaders) = (Vec::new(), Vec::new());
        let mut questions = Self { frame, layout, outputs, scores, position, claims, leaders };
        questions.claims = questions.tag_probabilities(Rivals::All);
        for Question(mut answers) in questions.tags(Rivals::FreeForm) {
            answers.sort_by(|a, b| b.1.value(outputs).total_cmp(&a.1.value(outputs)));
            answers.truncate(2);
            questions.leaders.push(answers);
        }
        questions
    }

    pub fn slot(&self, slot: usize) -> (&'a Slot, &'a SlotLayout) {
        let layout = &self.layout.slots[slot];
        (&self.frame.service.slots[layout.index], layout)
    }

    fn is_settable(&self, slot: usize) -> bool {
        self.frame.service.is_settable(&self.slot(slot).0.name)
    }

    fn pair(&self, slot: usize, head: Pair, row: usize) -> usize {
        self.scores.pair(self.position, slot, head, row - self.layout.rows.start)
    }

    fn alone(&self, row: usize, head: Unary) -> Logit {
        Logit::of(self.scores.unary(row, head))
    }

    /// A slot's score for a piece. The piece weighs how like the slot its neighbours are spelled.
    fn at(&self, slot: usize, head: Pair, spot: Spot) -> Logit {
        let row = self.layout.side(spot.speaker).start + spot.piece;
        let cues = self.slot(slot).1.cues(spot.speaker)[spot.piece].into_iter().enumerate();
        cues.fold(Logit::of(self.pair(slot, head, row)), |logit, (cue, closeness)| {
            logit.plus(self.scores.cue(row, head, cue), closeness)
        })
    }

    fn spots(&self, speaker: Speaker) -> impl Iterator<Item = Spot> + use<> {
        (0..self.layout.side(speaker).len()).map(move |piece| Spot { speaker, piece })
    }

    fn best(&self, logits: impl Iterator<Item = Logit>) -> Option<Logit> {
        logits.max_by(|a, b| a.value(self.outputs).total_cmp(&b.value(self.outputs)))
    }

    pub fn relevance(&self) -> Question<bool> {
        Question::whether(self.alone(self.layout.service, Unary::Relevance))
    }

    /// The answers are positions in the service's intents.
    pub fn intent(&self) -> Question<Option<usize>> {
        let intents =
            self.layout.intents.clone().enumerate().map(|(index, row)| (Some(index), row));
        let rows = intents.chain([(None, self.layout.service)]);
        Question(rows.map(|(answer, row)| (answer, self.alone(row, Unary::Intent))).collect())
    }

    pub fn requested(&self, slot: usize) -> Question<bool> {
        Question::whether(self.alone(self.slot(slot).1.row, Unary::Requested))
    }

    /// Leaves out what is impossible.
    pub fn origin(&self, slot: usize) -> Question<Origin> {
        let (definition, layout) = self.slot(slot);
        let (frame, state) = (self.frame, self.frame.state());
        let own = |head| self.alone(layout.row, head);
        let mut answers = vec![(Origin::Unchanged, own(Unary::Unchanged))];
        if !self.is_settable(slot) {
            return Question(answers);
        }
        answers.push((Origin::DontCare, own(Unary::DontCare)));
        if state.value(&definition.name).is_some() {
            answers.push((Origin::Cleared, own(Unary::Cleared)));
        }
        answers.push((Origin::Said, self.said(slot)));
        let fits = |text: Option<&str>| {
            !definition.is_list && text.and_then(|t| definition.admit(t)).is_some()
        };
        if !definition.is_list && frame.system.acts.is_empty() && !self.layout.system.is_empty() {
            let heard = strength(self.is_mentioned(slot));
            answers.push((Origin::System, own(Unary::System).plus_all(&own(Unary::Heard), heard)));
        } else if fits(state.system_value(&definition.name).and_then(|(value, _)| value.text())) {
            answers.push((Origin::System, own(Unary::System)));
        }
        for (index, row) in self.layout.candidates.clone().enumerate() {
            if fits(Some(frame.candidates[index].text)) {
                let logit = own(Unary::Carried)
                    .plus(self.scores.unary(row, Unary::Picked), 1.0)
                    .plus(self.pair(slot, Pair::Pick, row), 1.0)
                    .plus_all(&own(Unary::Affinity), layout.affinities[index]);
                answers.push((Origin::Carried(index), logit));
            }
        }
        Question(answers)
    }

    /// The score of "said" leans on the slot's best member, or on the piece whose tag it wins by
    /// most. Noticing a value where it stands is learned sooner than noticing it from the slot's
    /// query.
    fn said(&self, slot: usize) -> Logit {
        let (definition, layout) = self.slot(slot);
        let mut said = self.alone(layout.row, Unary::Said);
        let support = if definition.members.is_some() {
            let claim = self.claims.iter().fold(0.0, |best, claims| claims[slot].max(best));
            said = said.plus(self.scores.unary(layout.row, Unary::Claimed), strength(claim));
            self.best(layout.members.iter().map(|member| self.picked(slot, member)))
        } else {
            let lead = |(spot, leaders): (Spot, &Vec<(Option<usize>, Logit)>)| {
                let (_, rival) = leaders.iter().find(|(tag, _)| *tag != Some(slot))?;
                Some(self.at(slot, Pair::Tag, spot).plus_all(rival, -1.0))
            };
            self.best(self.spots(Speaker::User).zip(&self.leaders).filter_map(lead))
        };
        // Dropping an item changes a list, and gives no value.
        let support = support.filter(|best| !definition.is_list || best.value(self.outputs) > 0.0);
        said.plus_all(&support.unwrap_or_default(), SUPPORT)
    }

    /// A member's score, which rises or falls with the slot's claim to the words that name it.
    fn picked(&self, slot: usize, member: &MemberLayout) -> Logit {
        let pieces = member.places.iter().cloned().flatten();
        let claim = pieces.map(|piece| self.claims[piece][slot]).reduce(f32::max);
        self.alone(member.row, Unary::Picked)
            .plus(self.pair(slot, Pair::Pick, member.row), 1.0)
            .plus(self.scores.unary(member.row, Unary::Claimed), claim.map_or(0.0, strength))
    }

    /// Which member was said, if one was.
    pub fn member(&self, slot: usize) -> Question<usize> {
        let members = self.slot(slot).1.members.iter();
        let answer = |member: &MemberLayout| {
            let picked = self.picked(slot, member);
            let signed =
                |truth| picked.plus_all(&self.affirmed(slot), if truth { 0.5 } else { -0.5 });
            (member.index, member.truth.map_or(picked, signed))
        };
        Question(members.map(answer).collect())
    }

    /// A boolean's log odds of being true, from its query and from the piece that it claims most.
    fn affirmed(&self, slot: usize) -> Logit {
        let own = self.alone(self.slot(slot).1.row, Unary::Affirmed);
        let claims = self.claims.iter().map(|claims| claims[slot]).zip(self.layout.user.clone());
        let best = claims.max_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or(own, |(claim, row)| {
            own.plus(self.scores.unary(row, Unary::Affirmed), claim.sqrt())
        })
    }

    /// Which member the system's text gives, if any.
    pub fn mentioned_member(&self, slot: usize) -> Question<Option<usize>> {
        let layout = self.slot(slot).1;
        let member = |&MemberLayout { index, row, .. }: &MemberLayout| {
            let pair = self.pair(slot, Pair::MentionStart, row);
            (Some(index), self.alone(row, Unary::Mentioned).plus(pair, 1.0))
        };
        let none = (None, self.alone(layout.row, Unary::Mentioned));
        Question(layout.members.iter().map(member).chain([none]).collect())
    }

    /// The probability that the system's text gives the slot a value.
    fn is_mentioned(&self, slot: usize) -> f32 {
        if self.slot(slot).0.members.is_some() {
            return self.mentioned_member(slot).chance(self.outputs, |member| member.is_some());
        }
        self.mention_end(slot, Pair::MentionStart).chance(self.outputs, |spot| spot.is_some())
    }

    /// For each member or present item of a list slot, whether it is in the list after the turn.
    pub fn listed(&self, slot: usize) -> Vec<(usize, Question<bool>)> {
        let layout = self.slot(slot).1;
        let question = |member: &MemberLayout| {
            let is_listed = member.is_held == member.places.is_empty();
            let mut logit = Logit::constant(if is_listed { NAMING } else { -NAMING })
                .plus(self.scores.unary(member.row, Unary::Listed), 1.0)
                .plus(self.pair(slot, Pair::End, member.row), 1.0);
            // The words around an item's name say whether it is wanted, and the last say stands.
            if let Some(place) = member.places.last() {
                let row = self.layout.user.start + place.start;
                logit = logit.plus(self.scores.unary(row, Unary::Wanted), 1.0);
            }
            (member.index, Question::whether(logit))
        };
        layout.members.iter().map(question).collect()
    }

    /// Where the value starts and ends, if one was said. Never `None`.
    pub fn span(&self, slot: usize) -> Ends {
        [Pair::Start, Pair::End].map(|head| {
            let spots = self.spots(Speaker::System).chain(self.spots(Speaker::User));
            Question(spots.map(|spot| (Some(spot), self.at(slot, head, spot))).collect())
        })
    }

    /// Where the system's text gives the slot a value, if it does.
    pub fn mention(&self, slot: usize) -> Ends {
        [Pair::MentionStart, Pair::MentionEnd].map(|head| self.mention_end(slot, head))
    }

    fn mention_end(&self, slot: usize, head: Pair) -> Question<Option<Spot>> {
        let spots = self.spots(Speaker::System).map(|spot| (Some(spot), self.at(slot, head, spot)));
        let first = self.pair(slot, head, self.layout.rows.start);
        let none = self.alone(self.slot(slot).1.row, Unary::Mentioned).plus(first, 1.0);
        Question(spots.chain([(None, none)]).collect())
    }

    /// For each piece of the user's text, which slot it speaks for. Slots compete here, and a list
    /// slot can have several spans.
    pub fn tags(&self, rivals: Rivals) -> Vec<Question<Option<usize>>> {
        let competes = |&slot: &usize| {
            self.is_settable(slot) && (rivals == Rivals::All || self.slot(slot).0.members.is_none())
        };
        let slots: Vec<usize> = (0..self.layout.slots.len()).filter(competes).collect();
        let tag = |(spot, row): (Spot, usize)| {
            let slots = slots.iter().map(|&slot| {
                let resemblance = 2.0 * self.slot(slot).1.resemblances[spot.piece];
                let trust = self.scores.unary(row, Unary::Resembling);
                (Some(slot), self.at(slot, Pair::Tag, spot).plus(trust, resemblance))
            });
            Question(slots.chain([(None, self.alone(row, Unary::Untagged))]).collect())
        };
        self.spots(Speaker::User).zip(self.layout.user.clone()).map(tag).collect()
    }

    /// For each piece of the user's text, the probability of each slot's tag.
    pub fn tag_probabilities(&self, rivals: Rivals) -> Vec<Vec<f32>> {
        let by_slot = |question: Question<Option<usize>>| {
            let mut probabilities = vec![0.0; self.layout.slots.len()];
            for (slot, probability) in question.answers(self.outputs) {
                slot.into_iter().for_each(|slot| probabilities[slot] = probability);
            }
            probabilities
        };
        self.tags(rivals).into_iter().map(by_slot).collect()
    }
}
