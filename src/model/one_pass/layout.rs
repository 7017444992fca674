//! A frame as rows of the encoder's input. Tracking and training both build it here.
//!
//! The rows are, in order: the context (`[CLS]` acts `[SEP]` system `[SEP]` user `[SEP]`); a query
//! for the service, each intent and each slot; a query for each candidate; each slot's members;
//! and each intent's and slot's name.

use std::ops::Range;

use super::card::{Card, CardSlot, Item, NAME_PIECES, SHOWN_MEMBERS, TextId, Texts};
use super::features::{Facts, Feature as F, Features};
use super::lexical::{Likeness, normalized, quotes};
use super::passage::Passage;
use crate::model::bert::Place;
use crate::model::lexicon::{Lexicon, PieceId, as_words, dot};
use crate::model::ops::{Plan, View};
use crate::{ActKind, Frame, Result, Slot, Speaker, Value};

/// The most pieces spent on naming the system's acts. Features carry them all regardless.
const ACT_PIECES: usize = 32;
/// The most pieces in a bag that stands for a description or a value.
const BAG_PIECES: usize = 24;

/// Where the context's positions start, after its `[CLS]`. Every name and description starts at
/// 0, and the heads that look at a piece's neighbours would take theirs for the context's.
const CONTEXT_POSITION: usize = 40;

/// What is added to a row's words, after a learned projection.
#[derive(Clone, Copy)]
pub(super) enum Extra {
    None,
    /// The mean of an encoded text.
    Summary(TextId),
    /// A row of [`Batch::bags`].
    Bags(usize),
}

/// Frames, end to end, that share one set of [`Texts`].
#[derive(Default)]
pub(crate) struct Batch {
    /// `[rows, width]`
    pub(super) words: Vec<f32>,
    pub(super) places: Vec<Place>,
    pub(super) features: Vec<Features>,
    pub(super) extras: Vec<Extra>,
    /// For each candidate, its description and its value: `[candidates, 2 × width]`.
    pub(super) bags: Vec<f32>,
    pub(super) plan: Plan,
    pub layouts: Vec<Layout>,
}

/// Where one frame's things are among the batch's rows.
pub(crate) struct Layout {
    pub rows: Range<usize>,
    pub system: Range<usize>,
    pub user: Range<usize>,
    pub service: usize,
    pub intents: Range<usize>,
    pub candidates: Range<usize>,
    pub slots: Vec<SlotLayout>,
}

pub(crate) struct SlotLayout {
    /// The position in the service's slots.
    pub index: usize,
    pub row: usize,
    /// The members shown or, for a free-form list, its present items.
    pub members: Vec<MemberLayout>,
    /// For each candidate, the cosine between its slot's words and this one's.
    pub affinities: Vec<f32>,
}

#[derive(Clone, Copy)]
pub(crate) struct MemberLayout {
    /// The position among the slot's members or items.
    pub index: usize,
    pub row: usize,
}

/// One frame's inputs, and what is derived from them more than once.
struct Reader<'a> {
    lexicon: &'a Lexicon,
    card: &'a Card,
    facts: Facts<'a>,
    user: Likeness<'a>,
    system: Likeness<'a>,
    user_words: String,
    system_words: String,
}

impl Reader<'_> {
    fn spelled(&self, row: Features, item: &Item) -> Features {
        let (name, description) = (self.user.of(&item.name), self.user.of(&item.description));
        row.at_least(F::NameInUser, name.mean)
            .at_least(F::NameWordInUser, name.best)
            .at_least(F::DescriptionInUser, description.mean)
            .at_least(F::DescriptionWordInUser, description.best)
            .at_least(F::NameInSystem, self.system.of(&item.name).mean)
            .at_least(F::DescriptionInSystem, self.system.of(&item.description).mean)
    }

    fn quoted(&self, row: Features, words: &str) -> Features {
        row.with(F::QuotedByUser, quotes(&self.user_words, words))
            .with(F::QuotedBySystem, quotes(&self.system_words, words))
    }

    fn slot(&self, slot: &Slot, shown: &CardSlot) -> Features {
        let state = self.facts.frame.state();
        let words =
            |value: Option<&Value>| value.and_then(Value::text).map(normalized).unwrap_or_default();
        let system_value = words(state.system_value(&slot.name).map(|(value, _)| value));
        let members = || shown.members.iter();
        let closest = members().map(|member| self.user.of(&member.pieces).mean).fold(0.0, f32::max);
        let is_number = |m: &String| m.parse::<f32>().is_ok();
        self.quoted(
            self.spelled(self.facts.slot(slot), &shown.item),
            &words(state.value(&slot.name)),
        )
        .with(F::SystemValueQuoted, quotes(&self.user_words, &system_value))
        .with(F::Boolean, members().any(|member| member.truth.is_some()))
        .with(F::Numeric, slot.members.as_ref().is_some_and(|all| all.iter().all(is_number)))
        .at_least(F::MemberInUser, closest)
    }

    /// The positions of the members to show: all, or those most like the turn and the state.
    fn shown_members(&self, slot: &Slot, shown: &CardSlot) -> Vec<usize> {
        let mut order: Vec<usize> = (0..shown.members.len()).collect();
        if order.len() > SHOWN_MEMBERS {
            let held =
                self.facts.frame.state().value(&slot.name).map(Value::items).unwrap_or_default();
            let names = slot.members.iter().flatten();
            let score = |(member, name): (&super::card::Member, &String)| {
                let is_quoted = quotes(&self.user_words, &member.literal);
                self.user.of(&member.pieces).mean
                    + 0.8 * self.system.of(&member.pieces).mean
                    + f32::from(is_quoted || held.iter().any(|item| item.text() == Some(name)))
            };
            let scores: Vec<f32> = shown.members.iter().zip(names).map(score).collect();
            order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
            order.truncate(SHOWN_MEMBERS / 2);
        }
        order
    }

    /// The names of the acts, with the slots that were asked for.
    fn acts(&self) -> Result<Vec<PieceId>> {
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

impl Batch {
    pub fn rows(&self) -> usize {
        self.places.len()
    }

    fn push(
        &mut self,
        lexicon: &Lexicon,
        ids: &[PieceId],
        place: Place,
        row: Features,
        extra: Extra,
    ) -> usize {
        lexicon.push_bag(ids, &mut self.words);
        self.places.push(place);
        self.features.push(row);
        self.extras.push(extra);
        self.rows() - 1
    }

    fn push_query(&mut self, reader: &Reader<'_>, item: &Item, row: Features) -> usize {
        self.push(reader.lexicon, &item.name, Place::default(), row, Extra::Summary(item.text))
    }

    /// Adds a frame. `withhold_intent` is previous-intent dropout.
    pub fn add(
        &mut self,
        lexicon: &Lexicon,
        (texts, card): (&Texts, &Card),
        frame: &Frame<'_>,
        passage: &Passage,
        withhold_intent: bool,
    ) -> Result<()> {
        let reader = Reader {
            lexicon,
            card,
            facts: Facts { frame, withhold_intent },
            user: card.vocabulary.compare(lexicon, &passage.user.pieces),
            system: card.vocabulary.compare(lexicon, &passage.system.pieces),
            user_words: normalized(&passage.user.text),
            system_words: normalized(&passage.system.text),
        };
        let start = self.rows();
        let [system, user] = self.push_context(&reader, passage)?;
        let service = self.push_query(
            &reader,
            &card.service,
            reader.spelled(reader.facts.turn(F::ServiceQuery), &card.service),
        );
        for (intent, item) in frame.service.intents.iter().zip(&card.intents) {
            self.push_query(&reader, item, reader.spelled(reader.facts.intent(intent), item));
        }
        let intents = service + 1..self.rows();
        for shown in &card.slots {
            self.push_query(
                &reader,
                &shown.item,
                reader.slot(&frame.service.slots[shown.index], shown),
            );
        }
        let first_candidate = self.rows();
        let directions = self.push_candidates(&reader)?;
        let candidates = first_candidate..self.rows();
        let mut slots = Vec::new();
        for (shown, row) in card.slots.iter().zip(intents.end..) {
            let mut own = Vec::new();
            if !directions.is_empty() {
                lexicon.push_direction(
                    &[&shown.item.name[..], &shown.item.name, &shown.item.description].concat(),
                    &mut own,
                );
            }
            let affinities =
                directions.chunks(lexicon.width()).map(|other| dot(&own, other)).collect();
            slots.push(SlotLayout {
                index: shown.index,
                row,
                members: self.push_members(&reader, shown)?,
                affinities,
            });
        }
        let names = self.push_names(&reader);
        let layout =
            Layout { rows: start..self.rows(), system, user, service, intents, candidates, slots };
        self.plan.add(&views(&layout, &names, texts, card));
        self.layouts.push(layout);
        Ok(())
    }

    /// Returns the rows of the system's and of the user's text.
    fn push_context(
        &mut self,
        reader: &Reader<'_>,
        passage: &Passage,
    ) -> Result<[Range<usize>; 2]> {
        let (lexicon, start) = (reader.lexicon, self.rows());
        let push = |batch: &mut Self, id, speaker, row| {
            let place = Place {
                position: match batch.rows() - start {
                    0 => 0,
                    row => CONTEXT_POSITION + row,
                },
                segment: usize::from(speaker == Speaker::System),
            };
            batch.push(lexicon, &[id], place, row, Extra::None);
        };
        push(self, lexicon.cls, Speaker::User, reader.facts.turn(F::ActPiece));
        let mut lead = reader.acts()?;
        let sides = [
            (Speaker::System, F::SystemPiece, &reader.system, &passage.user),
            (Speaker::User, F::UserPiece, &reader.user, &passage.system),
        ];
        if !lead.is_empty() {
            lead.push(lexicon.sep);
        }
        lead.into_iter().for_each(|id| push(self, id, Speaker::System, Features::of(F::ActPiece)));
        Ok(sides.map(|(speaker, kind, likeness, other)| {
            let (side, first) = (passage.side(speaker), self.rows());
            for (index, (piece, like)) in side.pieces.iter().zip(&likeness.by_piece).enumerate() {
                let roles = [F::LikeSlot, F::LikeIntent, F::LikeMember, F::LikeDescription];
                let is_echoed = other.pieces.iter().any(|other| other.id == piece.id);
                let row = Features::of(kind)
                    .piece(side, index)
                    .at_least(F::InOtherSide, f32::from(is_echoed) * lexicon.weight(piece.id));
                push(
                    self,
                    piece.id,
                    speaker,
                    roles.into_iter().zip(like).fold(row, |row, (role, &x)| row.at_least(role, x)),
                );
            }
            let rows = first..self.rows();
            if !rows.is_empty() || speaker == Speaker::User {
                push(self, lexicon.sep, speaker, Features::of(kind));
            }
            rows
        }))
    }

    /// Returns the direction of each candidate's slot's words.
    fn push_candidates(&mut self, reader: &Reader<'_>) -> Result<Vec<f32>> {
        let (lexicon, mut directions) = (reader.lexicon, Vec::new());
        for candidate in &reader.facts.frame.candidates {
            let name = lexicon.ids(&as_words(&candidate.slot.name), NAME_PIECES)?;
            let description = lexicon.ids(&candidate.slot.description, BAG_PIECES)?;
            let service = lexicon.ids(&as_words(&candidate.service.name), 2)?;
            lexicon.push_direction(&[&name[..], &name, &description].concat(), &mut directions);
            let extra = Extra::Bags(self.bags.len() / (2 * lexicon.width()));
            lexicon.push_bag(&[description, service].concat(), &mut self.bags);
            lexicon.push_bag(&lexicon.ids(candidate.text, BAG_PIECES)?, &mut self.bags);
            let row = reader.quoted(reader.facts.candidate(candidate), &normalized(candidate.text));
            self.push(lexicon, &name, Place::default(), row, extra);
        }
        Ok(directions)
    }

    fn push_members(&mut self, reader: &Reader<'_>, shown: &CardSlot) -> Result<Vec<MemberLayout>> {
        let (lexicon, frame) = (reader.lexicon, reader.facts.frame);
        let slot = &frame.service.slots[shown.index];
        let mut rows = Vec::new();
        let mut push = |index, pieces: &[PieceId], row, extra| {
            rows.push(MemberLayout {
                index,
                row: self.push(lexicon, pieces, Place::default(), row, extra),
            });
        };
        if let Some(names) = &slot.members {
            let is_needed = frame.service.is_settable(&slot.name);
            for index in reader.shown_members(slot, shown).into_iter().filter(|_| is_needed) {
                let member = &shown.members[index];
                let said = reader.user.of(&member.pieces);
                let row = reader
                    .quoted(reader.facts.member(slot, &names[index]), &member.literal)
                    .with(F::True, member.truth == Some(true))
                    .with(F::False, member.truth == Some(false))
                    .at_least(F::NameInUser, said.mean)
                    .at_least(F::NameWordInUser, said.best)
                    .at_least(F::NameInSystem, reader.system.of(&member.pieces).mean);
                push(index, &member.pieces, row, member.text.map_or(Extra::None, Extra::Summary));
            }
        } else if let Some(list) = frame.state().value(&slot.name) {
            // Of a long list, the newest items and any that the user names.
            let newest = list.items().len().saturating_sub(SHOWN_MEMBERS);
            for (index, item) in list.items().iter().enumerate() {
                let (text, words) = (item.to_string(), normalized(&item.to_string()));
                if index >= newest || quotes(&reader.user_words, &words) {
                    let row = reader.quoted(reader.facts.member(slot, &text), &words);
                    push(index, &lexicon.ids(&text, BAG_PIECES)?, row, Extra::None);
                }
            }
        }
        Ok(rows)
    }

    /// Returns the rows of each intent's name, then of each slot's.
    fn push_names(&mut self, reader: &Reader<'_>) -> Vec<Range<usize>> {
        let card = reader.card;
        let items = card.intents.iter().chain(card.slots.iter().map(|shown| &shown.item));
        let push_name = |item: &Item| {
            let first = self.rows();
            for (&id, position) in item.name.iter().zip(1..) {
                let row = Features::of(F::NamePiece)
                    .at_least(F::NameInUser, reader.user.of(&[id]).mean)
                    .at_least(F::NameInSystem, reader.system.of(&[id]).mean);
                self.push(reader.lexicon, &[id], Place { position, segment: 0 }, row, Extra::None);
            }
            first..self.rows()
        };
        items.map(push_name).collect()
    }
}

/// What each row attends to. No row sees positions across items, so their order has no effect.
fn views(layout: &Layout, names: &[Range<usize>], texts: &Texts, card: &Card) -> Vec<View> {
    let cached = |item: &Item| texts.rows[item.text.0].clone();
    let members = |slot: &SlotLayout| match (slot.members.first(), slot.members.last()) {
        (Some(first), Some(last)) => first.row..last.row + 1,
        _ => 0..0,
    };
    let context = layout.rows.start..layout.service;
    let with_queries = layout.rows.start..layout.candidates.end;
    let items: Vec<&Item> =
        card.intents.iter().chain(card.slots.iter().map(|shown| &shown.item)).collect();
    let query = |item: usize| layout.intents.start + item..layout.intents.start + item + 1;

    let mut views = Vec::new();
    let mut add = |rows: Range<usize>, own: &[Range<usize>], cached: Vec<Range<usize>>| {
        if !rows.is_empty() {
            // The descriptions outnumber the context's own pieces several times over.
            let is_damped = rows == context;
            views.push(View { rows, own: own.to_vec(), cached, is_damped });
        }
    };
    let descriptions = items.iter().copied().chain([&card.service]).map(cached).collect();
    add(context.clone(), std::slice::from_ref(&layout.rows), descriptions);
    add(
        layout.service..layout.intents.start,
        std::slice::from_ref(&with_queries),
        vec![cached(&card.service)],
    );
    for (i, item) in items.iter().enumerate() {
        let own_members =
            i.checked_sub(card.intents.len()).map_or(0..0, |slot| members(&layout.slots[slot]));
        add(query(i), &[with_queries.clone(), names[i].clone(), own_members], vec![cached(item)]);
    }
    add(layout.candidates.clone(), std::slice::from_ref(&with_queries), vec![]);
    for ((slot, shown), i) in layout.slots.iter().zip(&card.slots).zip(card.intents.len()..) {
        for member in &slot.members {
            let text = shown.members.get(member.index).and_then(|member| member.text);
            let own = [context.clone(), query(i), names[i].clone(), members(slot)];
            let texts = text
                .map(|text| texts.rows[text.0].clone())
                .into_iter()
                .chain([cached(&shown.item)]);
            add(member.row..member.row + 1, &own, texts.collect());
        }
    }
    for (i, item) in items.iter().enumerate() {
        add(names[i].clone(), &[context.clone(), query(i), names[i].clone()], vec![cached(item)]);
    }
    views
}
