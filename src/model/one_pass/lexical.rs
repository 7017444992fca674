//! How alike a turn and a schema are spelled. A small encoder learns this slowly, so it is given.

use std::collections::HashMap;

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

    pub fn compare(&self, lexicon: &Lexicon, text: &[Piece]) -> Likeness<'_> {
        let mut directions = Vec::new();
        text.iter().for_each(|piece| lexicon.push_direction(&[piece.id], &mut directions));
        let mut best = vec![0.0f32; self.weights.len()];
        let mut by_piece = vec![[0.0f32; ROLES]; text.len()];
        vectorized(
            #[inline(always)]
            || {
                for (i, known) in self.directions.chunks(lexicon.width()).enumerate() {
                    for (said, by_role) in directions.chunks(lexicon.width()).zip(&mut by_piece) {
                        let closeness = closeness(dot(known, said));
                        if closeness > 0.0 {
                            best[i] = best[i].max(closeness);
                            for role in (0..ROLES).filter(|&role| self.roles[i][role]) {
                                by_role[role] = by_role[role].max(closeness * self.weights[i]);
                            }
                        }
                    }
                }
            },
        );
        Likeness { vocabulary: self, best, by_piece }
    }
}

/// Unrelated pieces have cosines up to about a quarter, which become zero.
#[inline(always)]
fn closeness(cosine: f32) -> f32 {
    ((cosine - 0.25) / 0.75).max(0.0)
}

/// How close a card's pieces are to a text's, from 0 to 1.
pub(super) struct Likeness<'a> {
    vocabulary: &'a Vocabulary,
    /// For each piece of the card, the closest in the text.
    best: Vec<f32>,
    /// For each piece of the text, the closest of each [`Role`].
    pub by_piece: Vec<[f32; ROLES]>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Match {
    pub mean: f32,
    pub best: f32,
}

impl Likeness<'_> {
    pub fn of(&self, ids: &[PieceId]) -> Match {
        let (mut found, mut total) = (Match::default(), 1e-6);
        for &position in ids.iter().filter_map(|id| self.vocabulary.positions.get(id)) {
            let weight = self.vocabulary.weights[position];
            found.mean += weight * self.best[position];
            found.best = found.best.max(weight * self.best[position]);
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
