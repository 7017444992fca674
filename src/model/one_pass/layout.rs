//! A frame as rows of the encoder's input. Tracking and training both build it here.
//!
//! The rows are, in order: the context (`[CLS]` acts `[SEP]` system `[SEP]` user `[SEP]`); a query
//! for the service, each intent and each slot; a query for each candidate; each slot's members;
//! and each intent's and slot's name.

use std::ops::Range;

use super::card::{Card, CardSlot, Item, NAME_PIECES, TextId, Texts};
use super::features::{Facts, Feature as F, Features};
use super::lexical::{Cues, normalized};
use super::reader::{Reader, Shown};
use super::views::views;
use crate::model::bert::Place;
use crate::model::lexicon::{Lexicon, PieceId, as_words, dot};
use crate::model::ops::Plan;
use crate::model::passage::Passage;
use crate::{Frame, Result, Service, Speaker, Value};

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

/// How training varies a frame.
#[derive(Clone, Copy)]
pub(crate) struct Showing<'a> {
    pub withhold_intent: bool,
    /// For each candidate, its service in other words. If empty, they keep their own.
    pub sources: &'a [&'a Service],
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
    /// For each piece of the user's text, how like one of the slot's members it is.
    pub resemblances: Vec<f32>,
    system_cues: Vec<Cues>,
    user_cues: Vec<Cues>,
}

impl Layout {
    pub fn side(&self, speaker: Speaker) -> &Range<usize> {
        match speaker {
            Speaker::System => &self.system,
            Speaker::User => &self.user,
        }
    }
}

impl SlotLayout {
    pub(super) fn cues(&self, speaker: Speaker) -> &[Cues] {
        match speaker {
            Speaker::System => &self.system_cues,
            Speaker::User => &self.user_cues,
        }
    }
}

pub(crate) struct MemberLayout {
    /// The position among the slot's members or items.
    pub index: usize,
    pub row: usize,
    /// The pieces of each place where the user names it.
    pub places: Vec<Range<usize>>,
    /// Whether it is the slot's value, or in its list.
    pub is_held: bool,
    /// What a boolean's member means.
    pub truth: Option<bool>,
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

    /// Adds a frame.
    pub fn add(
        &mut self,
        lexicon: &Lexicon,
        (texts, card): (&Texts, &Card),
        frame: &Frame<'_>,
        passage: &Passage,
        Showing { withhold_intent, sources }: Showing<'_>,
    ) -> Result<()> {
        let reader = Reader::new(lexicon, card, Facts { frame, withhold_intent }, passage);
        let start = self.rows();
        let [system, user] = self.push_context(&reader, passage)?;
        let service = self.push_query(
            &reader,
            &card.service,
            reader.spelled(reader.facts.turn(F::ServiceQuery), &card.service),
        );
        for (row, item) in reader.facts.intents().into_iter().zip(&card.intents) {
            self.push_query(&reader, item, reader.spelled(row, item));
        }
        let intents = service + 1..self.rows();
        for (shown, rows) in card.slots.iter().zip(&reader.shown) {
            self.push_query(
                &reader,
                &shown.item,
                reader.slot(&frame.service.slots[shown.index], shown, rows),
            );
        }
        let first_candidate = self.rows();
        let directions = self.push_candidates(&reader, sources)?;
        let candidates = first_candidate..self.rows();
        let mut slots = Vec::new();
        for ((shown, rows), row) in card.slots.iter().zip(&reader.shown).zip(intents.end..) {
            let mut own = Vec::new();
            if !directions.is_empty() {
                lexicon.push_direction(
                    &[&shown.item.name[..], &shown.item.name, &shown.item.description].concat(),
                    &mut own,
                );
            }
            let affinities =
                directions.chunks(lexicon.width()).map(|other| dot(&own, other)).collect();
            let mut resemblances = reader.user.along(&shown.member_words);
            for piece in rows
                .iter()
                .filter(|_| !shown.members.is_empty())
                .flat_map(|row| row.places.iter().cloned().flatten())
            {
                resemblances[piece] = 1.0;
            }
            slots.push(SlotLayout {
                index: shown.index,
                row,
                members: self.push_members(&reader, shown, rows)?,
                affinities,
                resemblances,
                system_cues: reader.system.cues(&shown.keywords),
                user_cues: reader.user.cues(&shown.keywords),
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
                let named = (speaker == Speaker::User).then(|| reader.named[index]);
                let row = named
                    .unwrap_or(Features::of(kind))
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
    fn push_candidates(&mut self, reader: &Reader<'_>, sources: &[&Service]) -> Result<Vec<f32>> {
        let (lexicon, mut directions) = (reader.lexicon, Vec::new());
        for (index, candidate) in reader.facts.frame.candidates.iter().enumerate() {
            let source = sources.get(index).copied().unwrap_or(candidate.service);
            let slot = &source.slots[candidate.position];
            let name = lexicon.ids(&as_words(&slot.name), NAME_PIECES)?;
            let description = lexicon.ids(&slot.description, BAG_PIECES)?;
            let service = lexicon.ids(&as_words(&source.name), 2)?;
            lexicon.push_direction(&[&name[..], &name, &description].concat(), &mut directions);
            let extra = Extra::Bags(self.bags.len() / (2 * lexicon.width()));
            lexicon.push_bag(&[description, service].concat(), &mut self.bags);
            lexicon.push_bag(&lexicon.ids(candidate.text, BAG_PIECES)?, &mut self.bags);
            let row = reader.quoted(reader.facts.candidate(candidate), &normalized(candidate.text));
            self.push(lexicon, &name, Place::default(), row, extra);
        }
        Ok(directions)
    }

    fn push_members(
        &mut self,
        reader: &Reader<'_>,
        shown: &CardSlot,
        rows: &[Shown],
    ) -> Result<Vec<MemberLayout>> {
        let (lexicon, frame) = (reader.lexicon, reader.facts.frame);
        let slot = &frame.service.slots[shown.index];
        let items = frame.state().value(&slot.name).map(Value::items).unwrap_or_default();
        let push = |&Shown { index, ref places, is_named_by_system, is_held }: &Shown| {
            let facts = |text: &str, words: &str| {
                reader
                    .quoted(reader.facts.member(slot, text), words)
                    .with(F::NamedByUser, !places.is_empty())
                    .with(F::NamedBySystem, is_named_by_system)
                    .with(
                        F::Denied,
                        places.last().is_some_and(|place| reader.is_denied(place.start)),
                    )
            };
            let row = if let Some(names) = &slot.members {
                let member = &shown.members[index];
                let said = reader.user.of(&member.pieces);
                let row = facts(&names[index], &member.literal)
                    .with(F::True, member.truth == Some(true))
                    .with(F::False, member.truth == Some(false))
                    .at_least(F::NameInUser, said.mean)
                    .at_least(F::NameWordInUser, said.best)
                    .at_least(F::NameInSystem, reader.system.of(&member.pieces).mean);
                let extra = member.text.map_or(Extra::None, Extra::Summary);
                self.push(lexicon, &member.pieces, Place::default(), row, extra)
            } else {
                let text = items[index].to_string();
                let (pieces, row) =
                    (lexicon.ids(&text, BAG_PIECES)?, facts(&text, &normalized(&text)));
                self.push(lexicon, &pieces, Place::default(), row, Extra::None)
            };
            let truth = shown.members.get(index).and_then(|member| member.truth);
            Ok(MemberLayout { index, row, places: places.clone(), is_held, truth })
        };
        rows.iter().map(push).collect()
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
