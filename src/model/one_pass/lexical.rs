//! How alike a turn and a schema are spelled. A small encoder learns this slowly, so it is given.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::card::Item;
use crate::model::lexicon::{Lexicon, Piece, PieceId, dot};
use crate::model::ops::vectorized;

/// Where in a schema a piece occurs.
#[derive(Clone, Copy)]
pub(super) enum Role {
    Slot,
    Intent,
    Member,
    Description,
}

pub(super) const ROLES: usize = 4;

/// How like a slot's own words a piece is, then the piece before it, the three before that, and
/// the three after it. "Directed by" before a name, or "bags" after a number, picks out its slot.
pub(super) type Cues = [f32; CUES];
pub(super) const CUES: usize = 4;

/// A piece of a card, and how well it tells one slot from the others.
pub(super) struct Keyword {
    position: usize,
    weight: f32,
}

/// The distinct pieces of a card.
#[derive(Default)]
pub(super) struct Vocabulary {
    positions: HashMap<PieceId, usize>,
    /// Each piece's embedding, at length 1.
    directions: Vec<f32>,
    weights: Vec<f32>,
    roles: Vec<[bool; ROLES]>,
}

impl Vocabulary {
    pub fn add(&mut self, lexicon: &Lexicon, ids: &[PieceId], role: Role) {
        for &id in ids {
            let position = *self.positions.entry(id).or_insert_with(|| {
                lexicon.push_direction(&[id], &mut self.directions);
                self.weights.push(lexicon.weight(id));
                self.roles.push([false; ROLES]);
                self.roles.len() - 1
            });
            self.roles[position][role as usize] = true;
        }
    }

    /// The keywords of each slot. A function word counts in a name, as in `from_city`.
    pub fn keywords(&self, slots: &[&Item]) -> Vec<Vec<Keyword>> {
        let weights = |item: &&Item| {
            let mut weights = BTreeMap::new();
            for &position in item.description.iter().filter_map(|id| self.positions.get(id)) {
                weights.insert(position, 0.7 * self.weights[position]);
            }
            for &position in item.name.iter().filter_map(|id| self.positions.get(id)) {
                weights.insert(position, self.weights[position].max(0.7));
            }
            weights
        };
        let all: Vec<BTreeMap<usize, f32>> = slots.iter().map(weights).collect();
        let keyword = |(&position, &weight): (&usize, &f32)| {
            let total: f32 = all.iter().filter_map(|other| other.get(&position)).sum();
            Keyword { position, weight: weight * (weight / total).sqrt() }
        };
        all.iter().map(|weights| weights.iter().map(keyword).collect()).collect()
    }

    /// Pieces that all count in full, but for function words.
    pub fn plain_keywords<'a>(&self, ids: impl Iterator<Item = &'a PieceId>) -> Vec<Keyword> {
        let positions: BTreeSet<usize> =
            ids.filter_map(|id| self.positions.get(id).copied()).collect();
        positions
            .into_iter()
            .map(|position| Keyword { position, weight: self.weights[position] })
            .collect()
    }

    pub fn compare(&self, lexicon: &Lexicon, text: &[Piece]) -> Likeness<'_> {
        let mut directions = Vec::new();
        text.iter().for_each(|piece| lexicon.push_direction(&[piece.id], &mut directions));
        let mut by_piece = vec![[0.0f32; ROLES]; text.len()];
        let mut close = vec![Vec::new(); self.weights.len()];
        vectorized(
            #[inline(always)]
            || {
                for (i, known) in self.directions.chunks(lexicon.width()).enumerate() {
                    for (piece, (said, by_role)) in
                        directions.chunks(lexicon.width()).zip(&mut by_piece).enumerate()
                    {
                        let closeness = closeness(dot(known, said));
                        if closeness > 0.0 {
                            close[i].push(Close { piece, closeness });
                            for role in (0..ROLES).filter(|&role| self.roles[i][role]) {
                                by_role[role] = by_role[role].max(closeness * self.weights[i]);
                            }
                        }
                    }
                }
            },
        );
        Likeness { vocabulary: self, close, by_piece }
    }
}

/// Unrelated pieces have cosines up to about a quarter, which become zero.
#[inline(always)]
fn closeness(cosine: f32) -> f32 {
    ((cosine - 0.25) / 0.75).max(0.0)
}

#[derive(Clone)]
struct Close {
    piece: usize,
    closeness: f32,
}

/// How close a card's pieces are to a text's, from 0 to 1.
pub(super) struct Likeness<'a> {
    vocabulary: &'a Vocabulary,
    /// For each piece of the card, those in the text that are close at all.
    close: Vec<Vec<Close>>,
    /// For each piece of the text, the closest of each [`Role`].
    pub by_piece: Vec<[f32; ROLES]>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Match {
    pub mean: f32,
    pub best: f32,
}

impl Likeness<'_> {
    /// For each piece of the text, the closest keyword.
    pub fn along(&self, keywords: &[Keyword]) -> Vec<f32> {
        let mut own = vec![0.0f32; self.by_piece.len()];
        for keyword in keywords {
            for close in &self.close[keyword.position] {
                own[close.piece] = own[close.piece].max(close.closeness * keyword.weight);
            }
        }
        own
    }

    /// For each piece of the text.
    pub fn cues(&self, keywords: &[Keyword]) -> Vec<Cues> {
        let own = self.along(keywords);
        let cues = |piece: usize| {
            let at = |offset: isize| {
                piece.checked_add_signed(offset).and_then(|i| own.get(i)).copied().unwrap_or(0.0)
            };
            let near = |[a, b, c]: [isize; 3]| at(a).max(0.75 * at(b)).max(0.5 * at(c));
            [at(0), at(-1), near([-2, -3, -4]), near([1, 2, 3])].map(|cue| 2.0 * cue)
        };
        (0..own.len()).map(cues).collect()
    }

    pub fn of(&self, ids: &[PieceId]) -> Match {
        let (mut found, mut total) = (Match::default(), 1e-6);
        for &position in ids.iter().filter_map(|id| self.vocabulary.positions.get(id)) {
            let weight = self.vocabulary.weights[position];
            let closest = self.close[position].iter().fold(0.0, |most, c| c.closeness.max(most));
            found.mean += weight * closest;
            found.best = found.best.max(weight * closest);
            total += weight;
        }
        Match { mean: found.mean / total, ..found }
    }
}

/// A text's words in lower case, with numbers in digits and a space on both sides of each, so
/// that one such text contains another only word for word.
pub(super) fn normalized(text: &str) -> String {
    let digits = crate::typed::digits(&text.to_lowercase());
    let mut out = String::from(" ");
    for word in digits.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        out.push_str(word);
        out.push(' ');
    }
    out
}

/// Whether a [`normalized`] text holds a [`normalized`] phrase.
pub(super) fn quotes(text: &str, phrase: &str) -> bool {
    phrase.len() > 1 && text.contains(phrase)
}
