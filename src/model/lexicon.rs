//! From text to word pieces and their frozen embeddings.

use std::ops::Range;

use heck::ToSnakeCase;
use tokenizers::Tokenizer;

use super::matrix::Matrix;
use crate::{Error, Result};

/// Words that say little about which slot or service is meant.
const FUNCTION_WORDS: &str = "a an the of to for in on at by with from and or is are be was it \
    its that this which what whether if as i me my we you your s can do please want need like";

/// A word piece's row in the embeddings.
pub(crate) type PieceId = u32;

/// A word piece of a text.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub id: PieceId,
    pub bytes: Range<usize>,
}

pub(crate) struct Lexicon {
    tokenizer: Tokenizer,
    embeddings: Matrix,
    function_words: Vec<PieceId>,
    pub cls: PieceId,
    pub sep: PieceId,
    /// What stands between the sentences of a pair.
    pub between: Vec<PieceId>,
    pub colon: PieceId,
    pub unknown: PieceId,
}

impl Lexicon {
    /// Joins the text of a `tokenizer.json` with its word embeddings.
    pub fn new(tokenizer: &[u8], embeddings: Matrix) -> Result<Self> {
        let fault = |cause: &dyn std::fmt::Display| Error::model_part("tokenizer", cause);
        // `tokenizers` panics on malformed JSON in some sections.
        serde_json::from_slice::<serde_json::Value>(tokenizer).map_err(|e| fault(&e))?;
        let mut tokenizer = Tokenizer::from_bytes(tokenizer).map_err(|e| fault(&e))?;
        tokenizer.with_padding(None).with_truncation(None).map_err(|e| fault(&e))?;
        // A "[SEP]" that someone types is text.
        tokenizer.set_encode_special_tokens(true);
        let id = |token: &str| match tokenizer.token_to_id(token) {
            Some(id) if (id as usize) < embeddings.shape[0] => Ok(id),
            _ => Err(fault(&format!("it has no {token}"))),
        };
        let words = FUNCTION_WORDS.split(' ').chain([",", ".", ":", "?", "!", "'", "(", ")"]);
        // RoBERTa has other names for the special tokens, doubles the one between sentences, and
        // spells a word after a space with a leading Ġ.
        let is_roberta = tokenizer.token_to_id("[CLS]").is_none() && id("<s>").is_ok();
        let [cls, sep, unknown] =
            if is_roberta { ["<s>", "</s>", "<unk>"] } else { ["[CLS]", "[SEP]", "[UNK]"] };
        let words = words.flat_map(|word| [word.to_owned(), format!("Ġ{word}")]);
        Ok(Self {
            cls: id(cls)?,
            sep: id(sep)?,
            between: vec![id(sep)?; 1 + usize::from(is_roberta)],
            colon: id(":")?,
            unknown: id(unknown)?,
            function_words: words.filter_map(|word| id(&word).ok()).collect(),
            tokenizer,
            embeddings,
        })
    }

    pub fn width(&self) -> usize {
        self.embeddings.shape[1]
    }

    pub fn pieces(&self, text: &str) -> Result<Vec<Piece>> {
        let encoding = self.tokenizer.encode(text, false).map_err(Error::Backend)?;
        let pieces = encoding.get_ids().iter().zip(encoding.get_offsets());
        let piece = |(&id, &(start, end)): (&PieceId, &(usize, usize))| {
            let (start, end) =
                (text.floor_char_boundary(start), text.ceil_char_boundary(end.max(start)));
            Piece {
                id: if (id as usize) < self.embeddings.shape[0] { id } else { self.unknown },
                bytes: end - text[start..end].trim_start().len()..end,
            }
        };
        Ok(pieces.map(piece).collect())
    }

    pub fn all_ids(&self, text: &str) -> Result<Vec<PieceId>> {
        Ok(self.pieces(text)?.iter().map(|piece| piece.id).collect())
    }

    /// The first `most` pieces of a text.
    pub fn ids(&self, text: &str, most: usize) -> Result<Vec<PieceId>> {
        // No piece is this long, so the rest need not be read.
        let text = &text[..text.floor_char_boundary(most * 32)];
        let mut ids = self.all_ids(text)?;
        ids.truncate(most);
        Ok(ids)
    }

    /// How much a piece counts when texts are compared.
    pub fn weight(&self, id: PieceId) -> f32 {
        if id == self.unknown || self.function_words.contains(&id) { 0.1 } else { 1.0 }
    }

    /// Appends a bag of pieces to `out`: their embeddings' weighted sum, scaled to be about as
    /// long as one. A bag of one piece is its embedding.
    pub fn push_bag(&self, ids: &[PieceId], out: &mut Vec<f32>) {
        let start = out.len();
        out.resize(start + self.width(), 0.0);
        let total = ids.iter().map(|&id| self.weight(id).powi(2)).sum::<f32>().powf(0.5);
        let spread = (ids.iter().map(|&id| self.weight(id)).sum::<f32>() * total).sqrt();
        for &id in ids {
            self.embeddings.add_row(id as usize, self.weight(id) / spread, &mut out[start..]);
        }
    }

    /// Appends a bag of pieces, scaled to length 1.
    pub fn push_direction(&self, ids: &[PieceId], out: &mut Vec<f32>) {
        let start = out.len();
        self.push_bag(ids, out);
        normalize(&mut out[start..]);
    }
}

#[inline(always)]
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    // Separate sums let the compiler use vectors. Widths are multiples of 16.
    let mut sums = [0.0; 16];
    for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        for lane in 0..16 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum()
}

pub(crate) fn normalize(vector: &mut [f32]) {
    let inverse = dot(vector, vector).sqrt().max(1e-9).recip();
    vector.iter_mut().for_each(|x| *x *= inverse);
}

/// An identifier as words: `pickupDate` and `pickup_date` become `pickup date`. Other text, such
/// as `C++`, `A-` or `1.5`, stays as it is.
pub(crate) fn as_words(name: &str) -> String {
    let is_identifier = name.starts_with(char::is_alphabetic)
        && name.ends_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "_-. ".contains(c));
    if is_identifier { name.to_snake_case().replace('_', " ") } else { name.replace('_', " ") }
}
