//! Compares a frame's text with a card, for the rows' features.

use std::ops::Range;

use super::card::{Card, CardSlot, Item, Member, NAME_PIECES, SHOWN_MEMBERS};
use super::features::{Facts, Feature as F, Features};
use super::lexical::{Likeness, normalized, quotes};
use super::polarity::{Mood, Polarity};
use super::words::{Stem, Words, stems};
use crate::model::lexicon::{Lexicon, PieceId};
use crate::model::passage::Passage;
use crate::{ActKind, Result, Slot, Value};

/// The most pieces spent on naming the system's acts. Features carry them all regardless.
const ACT_PIECES: usize = 32;

/// One frame's inputs, and what is derived from them more than once.
pub(super) struct Reader<'a> {
    pub lexicon: &'a Lexicon,
    pub card: &'a Card,
    pub facts: Facts<'a>,
    pub user: Likeness<'a>,
    pub system: Likeness<'a>,
    pub user_words: String,
    system_words: String,
    polarity: Polarity,
    /// For each slot of the card, its members to show or, for a free-form list, its items.
    pub shown: Vec<Vec<Shown>>,
    /// For each piece of the user's text, what it names and whether it is denied.
    pub named: Vec<Features>,
}

/// A member or an item that gets a row.
pub(super) struct Shown {
    /// The position among the slot's members or items.
    pub index: usize,
    /// The pieces of each place where the user names it.
    pub places: Vec<Range<usize>>,
    pub is_named_by_system: bool,
    pub is_held: bool,
}

impl<'a> Reader<'a> {
    pub fn new(lexicon: &'a Lexicon, card: &'a Card, facts: Facts<'a>, passage: &Passage) -> Self {
        let polarity = Polarity::new(&passage.user);
        let piece = |&mood: &Mood| {
            Features::of(F::UserPiece)
                .with(F::Denial, mood == Mood::Denial)
                .with(F::Denied, mood == Mood::Denied)
        };
        let mut reader = Self {
            lexicon,
            card,
            facts,
            user: card.vocabulary.compare(lexicon, &passage.user.pieces),
            system: card.vocabulary.compare(lexicon, &passage.system.pieces),
            user_words: normalized(&passage.user.text),
            system_words: normalized(&passage.system.text),
            shown: Vec::new(),
            named: polarity.moods.iter().map(piece).collect(),
            polarity,
        };
        let words = [&passage.user, &passage.system].map(Words::new);
        for slot in &card.slots {
            reader.find_values(slot, &words);
        }
        reader
    }

    /// Finds where the user names a slot's members, its value and the system's.
    fn find_values(&mut self, slot: &CardSlot, [user, system]: &[Words; 2]) {
        let frame = self.facts.frame;
        let definition = &frame.service.slots[slot.index];
        let value = frame.state().value(&definition.name);
        let items = value.map(Value::items).unwrap_or_default();
        let held = || items.iter().chain(value).filter_map(Value::text);
        let show = |index, stems: &[Stem], is_held| Shown {
            index,
            places: user.places(stems),
            is_named_by_system: !system.places(stems).is_empty(),
            is_held,
        };
        let mut shown: Vec<Shown> = match &definition.members {
            Some(_) if !frame.service.is_settable(&definition.name) => Vec::new(),
            Some(names) => {
                let member = |index: usize| {
                    show(index, &slot.members[index].stems, held().any(|text| text == names[index]))
                };
                self.shown_members(slot, user).into_iter().map(member).collect()
            }
            // Of a long list, the newest items and any that the user names.
            None => (items.iter().enumerate())
                .map(|(index, item)| show(index, &stems(&item.to_string()), true))
                .filter(|item| item.index + SHOWN_MEMBERS >= items.len() || !item.places.is_empty())
                .collect(),
        };
        // "Green olives" does not also name `olives`.
        let all: Vec<Range<usize>> =
            shown.iter().flat_map(|member| member.places.clone()).collect();
        let is_inside =
            |a: &Range<usize>| all.iter().any(|b| b != a && b.start <= a.start && a.end <= b.end);
        shown.iter_mut().for_each(|member| member.places.retain(|place| !is_inside(place)));
        let mut mark = |feature, places: &[Range<usize>]| {
            for piece in places.iter().cloned().flatten() {
                self.named[piece] = self.named[piece].with(feature, true);
            }
        };
        shown.iter().for_each(|member| mark(F::InMember, &member.places));
        held().for_each(|text| mark(F::InHeldValue, &user.places(&stems(text))));
        let offered =
            frame.state().system_value(&definition.name).and_then(|(value, _)| value.text());
        mark(F::InSystemValue, &user.places(&stems(offered.unwrap_or_default())));
        self.shown.push(shown);
    }

    pub fn spelled(&self, row: Features, item: &Item) -> Features {
        let (name, description) = (self.user.of(&item.name), self.user.of(&item.description));
        row.at_least(F::NameInUser, name.mean)
            .at_least(F::NameWordInUser, name.best)
            .at_least(F::DescriptionInUser, description.mean)
            .at_least(F::DescriptionWordInUser, description.best)
            .at_least(F::NameInSystem, self.system.of(&item.name).mean)
            .at_least(F::DescriptionInSystem, self.system.of(&item.description).mean)
            .with(F::TurnDenies, self.polarity.moods.contains(&Mood::Denial))
            .with(F::OpensWithYes, self.polarity.opens_with_yes)
            .with(F::OpensWithNo, self.polarity.opens_with_no)
    }

    pub fn is_denied(&self, piece: usize) -> bool {
        self.polarity.moods[piece] == Mood::Denied
    }

    pub fn quoted(&self, row: Features, words: &str) -> Features {
        row.with(F::QuotedByUser, quotes(&self.user_words, words))
            .with(F::QuotedBySystem, quotes(&self.system_words, words))
    }

    pub fn slot(&self, slot: &Slot, shown: &CardSlot, rows: &[Shown]) -> Features {
        let named = || rows.iter().filter(|row| !row.places.is_empty());
        let state = self.facts.frame.state();
        let words =
            |value: Option<&Value>| value.and_then(Value::text).map(normalized).unwrap_or_default();
        let system_value = words(state.system_value(&slot.name).map(|(value, _)| value));
        let members = || shown.members.iter();
        let closest = members().map(|member| self.user.of(&member.pieces).mean).fold(0.0, f32::max);
        let keywords = self.user.along(&shown.keywords).into_iter().enumerate();
        let denied = keywords
            .filter(|&(piece, _)| self.is_denied(piece))
            .fold(0.0, |most, (_, x)| x.max(most));
        let is_number = |m: &String| m.parse::<f32>().is_ok();
        self.quoted(
            self.spelled(self.facts.slot(slot), &shown.item),
            &words(state.value(&slot.name)),
        )
        .with(F::SystemValueQuoted, quotes(&self.user_words, &system_value))
        .with(F::Boolean, members().any(|member| member.truth.is_some()))
        .with(F::Numeric, slot.members.as_ref().is_some_and(|all| all.iter().all(is_number)))
        .at_least(F::MemberInUser, closest)
        .at_least(F::Denied, denied)
        .with(F::NewMemberNamed, named().any(|member| !member.is_held))
        .with(F::HeldMemberNamed, named().any(|member| member.is_held))
        .with(F::NamedBySystem, rows.iter().any(|member| member.is_named_by_system))
    }

    /// The positions of the members to show: all, or those most like the turn.
    fn shown_members(&self, shown: &CardSlot, user: &Words) -> Vec<usize> {
        let mut order: Vec<usize> = (0..shown.members.len()).collect();
        if order.len() > SHOWN_MEMBERS {
            let score = |likeness: &Likeness<'_>, words, member: &Member| {
                likeness.of(&member.pieces).mean + f32::from(quotes(words, &member.literal))
            };
            let scores = |member: &Member| {
                let named = 1.8 * f32::from(!user.places(&member.stems).is_empty());
                (
                    score(&self.user, &self.user_words, member).max(named),
                    0.8 * score(&self.system, &self.system_words, member),
                )
            };
            let (by_user, by_system): (Vec<f32>, Vec<f32>) =
                shown.members.iter().map(scores).unzip();
            let both = |member: usize| by_user[member].max(by_system[member]);
            order.sort_by(|&a, &b| both(b).total_cmp(&both(a)));
            order.truncate(SHOWN_MEMBERS / 2);
            // Beside a member that is named, those that share a word with it only distract.
            let best = by_user.iter().copied().fold(0.0, f32::max);
            order.retain(|&member| by_user[member] >= best - 0.5 || by_system[member] > 0.8);
        }
        order
    }

    /// The names of the acts, with the slots that were asked for.
    pub fn acts(&self) -> Result<Vec<PieceId>> {
        let frame = self.facts.frame;
        let (mut pieces, mut last) = (Vec::new(), None);
        for act in frame.acts() {
            if last.replace(act.kind) != Some(act.kind) && pieces.len() < ACT_PIECES {
                pieces.extend(self.lexicon.ids(act_words(act.kind), NAME_PIECES)?);
            }
            let is_named = |shown: &&CardSlot| {
                act.slot.as_ref() == Some(&frame.service.slots[shown.index].name)
            };
            if act.kind == ActKind::Request {
                pieces.extend(
                    self.card.slots.iter().filter(is_named).flat_map(|shown| &shown.item.name),
                );
            }
        }
        pieces.truncate(ACT_PIECES);
        Ok(pieces)
    }
}

fn act_words(kind: ActKind) -> &'static str {
    match kind {
        ActKind::Request => "which",
        ActKind::Confirm => "confirm",
        ActKind::Offer => "offer",
        ActKind::Inform => "inform",
        ActKind::OfferIntent => "shall",
        ActKind::InformCount => "count",
        ActKind::NotifySuccess => "success",
        ActKind::NotifyFailure => "failure",
        ActKind::ReqMore => "else",
        ActKind::Goodbye => "goodbye",
    }
}
