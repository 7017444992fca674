//! The text of an exchange, in windows that the encoder can take.

use std::ops::Range;

use crate::model::lexicon::{Lexicon, Piece, PieceId};
use crate::{Reading, Result, Speaker, SystemTurn};

/// A side of up to this many pieces is read whole.
const WHOLE: usize = 112;
/// A longer side is read in windows of up to this many.
const WINDOW: usize = 64;
/// How many pieces two windows share where no sentence ends between them.
const OVERLAP: usize = 24;

/// A window on one speaker's text.
#[derive(Clone, Default)]
pub(crate) struct Side {
    pub text: String,
    /// Where `text` starts in the whole text.
    pub offset: usize,
    /// With their bytes in `text`.
    pub pieces: Vec<Piece>,
}

impl Side {
    fn windows(lexicon: &Lexicon, text: &str) -> Result<Vec<Self>> {
        let pieces = lexicon.pieces(text)?;
        if pieces.len() <= WHOLE {
            return Ok(vec![Self { text: text.to_owned(), offset: 0, pieces }]);
        }
        let after_space = |&i: &usize| pieces[i - 1].bytes.end < pieces[i].bytes.start;
        let after_sentence = |i: &usize| {
            let word = || {
                text[..pieces[i - 1].bytes.end]
                    .rsplit(char::is_whitespace)
                    .next()
                    .unwrap_or_default()
            };
            // "Dr." and "St." end no sentence.
            after_space(i)
                && (word().ends_with(['?', '!']) || word().ends_with('.') && word().len() > 4)
        };
        let (mut windows, mut start) = (Vec::new(), 0);
        while pieces.len() - start > WINDOW {
            let limit = start + WINDOW;
            let word_before = |end: usize| (end - 8..=end).rev().find(after_space).unwrap_or(end);
            let (end, next) = match (start + 8..=limit).rev().find(after_sentence) {
                Some(end) => (end, end),
                None => (word_before(limit), word_before(limit - OVERLAP)),
            };
            windows.push(Self::cut(text, &pieces[start..end]));
            start = next;
        }
        windows.push(Self::cut(text, &pieces[start..]));
        Ok(windows)
    }

    fn cut(text: &str, pieces: &[Piece]) -> Self {
        let offset = pieces.iter().map(|piece| piece.bytes.start).min().unwrap_or(0);
        let end = pieces.iter().map(|piece| piece.bytes.end).max().unwrap_or(0);
        let moved = |Piece { id, bytes }: &Piece| Piece {
            id: *id,
            bytes: bytes.start - offset..bytes.end - offset,
        };
        Self {
            text: text[offset..end].to_owned(),
            offset,
            pieces: pieces.iter().map(moved).collect(),
        }
    }

    pub fn ids(&self) -> Vec<PieceId> {
        self.pieces.iter().map(|piece| piece.id).collect()
    }

    /// The characters on both sides of a byte position.
    pub fn around(&self, at: usize) -> [Option<char>; 2] {
        [self.text[..at].chars().next_back(), self.text[at..].chars().next()]
    }

    pub fn is_boundary(&self, at: usize) -> bool {
        crate::dialogue::is_word_boundary(&self.text, at)
    }

    /// The pieces of each word or sign.
    pub fn words(&self) -> Vec<Range<usize>> {
        let mut start = 0;
        let words = self.pieces.chunk_by(|_, next| !self.is_boundary(next.bytes.start));
        words
            .map(|word| {
                start += word.len();
                start - word.len()..start
            })
            .collect()
    }

    /// The text of some pieces in a row, of which there is at least one.
    pub fn text_of(&self, pieces: Range<usize>) -> &str {
        let bytes = self.pieces[pieces.start].bytes.start..self.pieces[pieces.end - 1].bytes.end;
        self.text.get(bytes).unwrap_or_default()
    }
}

/// A piece of a passage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    pub speaker: Speaker,
    pub piece: usize,
}

/// One value of an act that offers a choice, written out for a system turn without text.
#[derive(Clone)]
struct Choice {
    bytes: Range<usize>,
    reading: Reading,
}

/// A window on an exchange.
#[derive(Clone)]
pub(crate) struct Passage {
    pub system: Side,
    pub user: Side,
    /// Whether the user's words are in it. If not, it is read only for what the system said.
    pub has_reply: bool,
    choices: Vec<Choice>,
}

impl Passage {
    /// The windows on an exchange, in order. Nearly always there is one.
    pub fn all(lexicon: &Lexicon, system: &SystemTurn, utterance: &str) -> Result<Vec<Self>> {
        let (mut text, mut choices) = (system.text.clone(), Vec::new());
        let offers = system.acts.iter().enumerate().filter(|(_, act)| act.values.len() > 1);
        for (act, offer) in offers.filter(|_| system.text.is_empty()) {
            for (index, value) in offer.values.iter().enumerate() {
                let bytes = text.len()..text.len() + value.len();
                choices.push(Choice { bytes, reading: Reading::ActValue { act, index } });
                text += value;
                text += if index + 1 < offer.values.len() { " or " } else { "? " };
            }
        }
        let mut earlier = Side::windows(lexicon, &text)?;
        // Of many choices, the user is shown the first; any other is found in the user's own words.
        earlier.truncate(if choices.is_empty() { usize::MAX } else { 1 });
        let last = earlier.pop().unwrap_or_default();
        let passage =
            |system, user, has_reply| Self { system, user, has_reply, choices: choices.clone() };
        let unanswered = earlier.into_iter().filter(|_| system.acts.is_empty());
        let replies = Side::windows(lexicon, utterance)?.into_iter();
        Ok(unanswered
            .map(|system| passage(system, Side::default(), false))
            .chain(replies.map(|user| passage(last.clone(), user, true)))
            .collect())
    }

    pub fn side(&self, speaker: Speaker) -> &Side {
        match speaker {
            Speaker::User => &self.user,
            Speaker::System => &self.system,
        }
    }

    /// What the pieces from `first` to `last` of one side point at.
    pub fn reading(&self, speaker: Speaker, first: usize, last: usize) -> Reading {
        let side = self.side(speaker);
        let range =
            side.offset + side.pieces[first].bytes.start..side.offset + side.pieces[last].bytes.end;
        let overlaps =
            |choice: &&Choice| speaker == Speaker::System && range.start < choice.bytes.end;
        match self.choices.iter().find(overlaps) {
            Some(choice) => choice.reading.clone(),
            None => Reading::Span { speaker, range },
        }
    }
}

#[cfg(feature = "train")]
impl Passage {
    /// The first and last piece in each of some byte ranges of one side's whole text.
    pub fn spots(&self, speaker: Speaker, ranges: &[Range<usize>]) -> Vec<[Spot; 2]> {
        let side = self.side(speaker);
        let ends = |range: &Range<usize>| {
            let is_inside = |piece: &Piece| {
                side.offset + piece.bytes.start < range.end
                    && range.start < side.offset + piece.bytes.end
            };
            let ends =
                [side.pieces.iter().position(is_inside)?, side.pieces.iter().rposition(is_inside)?];
            Some(ends.map(|piece| Spot { speaker, piece }))
        };
        ranges.iter().filter_map(ends).collect()
    }

    /// The first and last piece of each place where the system's text has one of `values`.
    pub fn spots_in_system_text(&self, values: &[String]) -> Vec<[Spot; 2]> {
        let Side { text, offset, .. } = &self.system;
        let found = values.iter().flat_map(|value| crate::dialogue::occurrences(text, value));
        self.spots(
            Speaker::System,
            &found.map(|r| offset + r.start..offset + r.end).collect::<Vec<_>>(),
        )
    }
}
