//! Sentence pairs to encode, each once however often it is asked for.

use std::collections::HashMap;
use std::sync::Arc;

use crate::model::lexicon::{Lexicon, PieceId};
use crate::model::logit::Logit;

/// The scores that each token gets. Their order is part of the model file's format.
#[derive(Clone, Copy)]
pub(super) enum Head {
    Intent,
    Requested,
    Unchanged,
    Active,
    DontCare,
    Member,
    Start,
    End,
    Related,
}

pub(super) const HEADS: usize = Head::Related as usize + 1;

/// A token's place among all of a sheet's.
#[derive(Clone, Copy)]
pub(super) struct Row(pub usize);

impl Row {
    pub fn after(self, tokens: usize) -> Self {
        Self(self.0 + tokens)
    }

    pub fn score(self, head: Head) -> Logit {
        Logit::of(self.0 * HEADS + head as usize)
    }
}

/// `[CLS]` first `[SEP]` second `[SEP]`.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Sequence {
    /// The position among the scorer's encoders.
    pub encoder: usize,
    pub pieces: Vec<PieceId>,
    /// Where the second sentence starts.
    pub second: usize,
}

/// Where a pair is on a sheet.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub cls: Row,
    pub second: Row,
}

#[derive(Default)]
pub(crate) struct Sheet {
    /// In the order of their rows.
    pub(super) sequences: Vec<(Row, Arc<Sequence>)>,
    known: HashMap<Arc<Sequence>, Row>,
    rows: usize,
    /// How many rows there would be if no pair were shared.
    pub asked: usize,
}

impl Sheet {
    pub fn rows(&self) -> usize {
        self.rows
    }

    pub(super) fn add(
        &mut self,
        lexicon: &Lexicon,
        encoder: usize,
        [first, second]: [&[PieceId]; 2],
    ) -> Placed {
        let lead = [&[lexicon.cls], first, &lexicon.between].concat();
        let pieces = [&lead, second, &[lexicon.sep]].concat();
        self.asked += pieces.len();
        let sequence = Arc::new(Sequence { encoder, pieces, second: lead.len() });
        let cls = *self.known.entry(sequence).or_insert_with_key(|sequence| {
            let row = Row(self.rows);
            self.rows += sequence.pieces.len();
            self.sequences.push((row, sequence.clone()));
            row
        });
        Placed { cls, second: cls.after(lead.len()) }
    }
}
