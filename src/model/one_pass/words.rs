//! Finds where a text names a member, in any inflection: "two lilies" names `2` and `lily`.

use std::ops::Range;

use rust_stemmers::{Algorithm, Stemmer};

use super::lexical::normalized;
use crate::model::passage::Side;

/// A word without its inflection, or a number in digits.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stem(String);

impl Stem {
    fn is_number(&self) -> bool {
        self.0.starts_with(|c: char| c.is_ascii_digit())
    }
}

/// The most words and signs in one number, as in "one hundred and twenty-five".
const NUMBER_WORDS: usize = 6;

/// The stems of a text's words.
pub(super) fn stems(text: &str) -> Vec<Stem> {
    let stemmer = Stemmer::create(Algorithm::English);
    let mut stems = Vec::new();
    for word in normalized(text).split_whitespace() {
        let mut start = 0;
        let ends = word.char_indices().map(|(at, c)| at + c.len_utf8());
        for end in ends.filter(|&end| crate::dialogue::is_word_boundary(word, end)) {
            stems.push(Stem(stemmer.stem(&word[start..end]).into_owned()));
            start = end;
        }
    }
    stems
}

/// The words of one side.
pub(super) struct Words {
    stems: Vec<Stem>,
    /// For each stem, its pieces.
    pieces: Vec<Range<usize>>,
}

impl Words {
    pub fn new(side: &Side) -> Self {
        let mut words = Self { stems: Vec::new(), pieces: Vec::new() };
        let all = side.words();
        let mut next = 0;
        while let Some(word) = all.get(next) {
            let run = |words: usize| word.start..all[next + words - 1].end;
            let is_one_number = |&words: &usize| {
                let text = side.text_of(run(words));
                text.ends_with(char::is_alphabetic)
                    && matches!(&stems(text)[..], [only] if only.is_number())
            };
            let longest = if is_one_number(&1) { NUMBER_WORDS.min(all.len() - next) } else { 1 };
            let count = (2..=longest).rev().find(is_one_number).unwrap_or(1);
            for stem in stems(side.text_of(run(count))) {
                words.stems.push(stem);
                words.pieces.push(run(count));
            }
            next += count;
        }
        words
    }

    /// The pieces of each place where the words of `name` stand in a row.
    pub fn places(&self, name: &[Stem]) -> Vec<Range<usize>> {
        if name.is_empty() {
            return Vec::new();
        }
        let runs = self.stems.windows(name.len()).zip(self.pieces.windows(name.len()));
        runs.filter(|(stems, _)| *stems == name)
            .map(|(_, pieces)| pieces[0].start..pieces[name.len() - 1].end)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::stems;

    #[test]
    fn inflections_and_spellings_of_numbers_share_a_stem() {
        assert_eq!(stems("Two LILIES, in A4"), stems("2 lily in a 4"));
        assert_ne!(stems("rose"), stems("rosemary"));
    }
}
