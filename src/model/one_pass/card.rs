//! A service as word pieces: the part of the input that every turn shares.

use std::collections::HashMap;
use std::ops::Range;

use super::lexical::{Keyword, Role, Vocabulary, normalized};
use super::words::{Stem, stems};
use crate::model::lexicon::{Lexicon, PieceId, as_words};
use crate::{Result, Service, Slot, ValueType};

/// The most pieces of a name that are encoded again with each turn.
pub(super) const NAME_PIECES: usize = 8;
/// The most pieces of a description that are encoded together. A longer one is encoded in parts.
pub(super) const DESCRIPTION_PIECES: usize = 96;
/// Once a card's texts have this many pieces, further parts of descriptions count only by their
/// spelling. Each encoded piece is kept for every layer, at about 18 KB in the bundled model.
const MEMORY_PIECES: usize = 4096;
/// The most members that a slot shows the encoder in one turn. Of a larger enum, it shows those
/// that are spelled most like the turn.
pub(super) const SHOWN_MEMBERS: usize = 24;

const NUMBER_WORDS: [&str; 21] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];

/// A position in [`Texts`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TextId(pub usize);

/// Distinct texts to encode alone, each after a `[CLS]`, laid end to end.
#[derive(Default)]
pub(crate) struct Texts {
    pub pieces: Vec<PieceId>,
    pub rows: Vec<Range<usize>>,
    known: HashMap<Vec<PieceId>, TextId>,
}

impl Texts {
    pub fn add(&mut self, lexicon: &Lexicon, pieces: Vec<PieceId>) -> TextId {
        *self.known.entry(pieces).or_insert_with_key(|pieces| {
            let start = self.pieces.len();
            self.pieces.push(lexicon.cls);
            self.pieces.extend(pieces);
            self.rows.push(start..self.pieces.len());
            TextId(self.rows.len() - 1)
        })
    }

    /// Adds what a user said, to be compared with intents.
    pub fn add_utterance(&mut self, lexicon: &Lexicon, utterance: &str) -> Result<TextId> {
        Ok(self.add(lexicon, lexicon.ids(utterance, DESCRIPTION_PIECES)?))
    }
}

/// A service, intent or slot.
pub(crate) struct Item {
    pub name: Vec<PieceId>,
    pub description: Vec<PieceId>,
    /// The name and the description, or its first part.
    pub text: TextId,
    /// The other parts of a long description.
    pub rest: Vec<TextId>,
}

impl Item {
    pub fn new(
        lexicon: &Lexicon,
        texts: &mut Texts,
        name: &str,
        description: &str,
    ) -> Result<Self> {
        let mut text = lexicon.ids(&as_words(name), DESCRIPTION_PIECES)?;
        // The end of a long name, such as `shipping.address.city`, is what tells it apart.
        let name = text[text.len().saturating_sub(NAME_PIECES)..].to_vec();
        let description = lexicon.all_ids(description)?;
        let mut parts = description.chunks(DESCRIPTION_PIECES);
        if let Some(first) = parts.next() {
            text.push(lexicon.colon);
            text.extend(first);
        }
        let text = texts.add(lexicon, text);
        let add = |part: &[PieceId]| {
            (texts.pieces.len() < MEMORY_PIECES).then(|| texts.add(lexicon, part.to_vec()))
        };
        let rest = parts.map_while(add).collect();
        Ok(Self { name, description, text, rest })
    }
}

pub(crate) struct Member {
    pub pieces: Vec<PieceId>,
    /// For finding it word for word.
    pub literal: String,
    /// For finding it in any inflection. Empty for a boolean, and for a function word such as "A".
    pub stems: Vec<Stem>,
    /// Members of large enums are not encoded.
    pub text: Option<TextId>,
    /// What a boolean's member means.
    pub truth: Option<bool>,
}

pub(crate) struct CardSlot {
    /// The position in the service's slots.
    pub index: usize,
    pub item: Item,
    pub members: Vec<Member>,
    pub(super) keywords: Vec<Keyword>,
    pub(super) member_words: Vec<Keyword>,
}

/// What to put on a card.
pub(crate) struct Wording<'a> {
    /// Gives the words. In training it is a paraphrase, with items in the same positions.
    pub service: &'a Service,
    /// The positions of the slots to show.
    pub slots: &'a [usize],
    pub encode_members: bool,
}

/// A service, or some of its slots, ready to be read with a turn.
pub(crate) struct Card {
    pub service: Item,
    pub intents: Vec<Item>,
    pub slots: Vec<CardSlot>,
    pub(super) vocabulary: Vocabulary,
}

impl Card {
    pub fn new(lexicon: &Lexicon, texts: &mut Texts, wording: &Wording<'_>) -> Result<Self> {
        let source = wording.service;
        let mut vocabulary = Vocabulary::default();
        let mut item = |texts: &mut Texts, name: &str, description: &str, role| {
            let item = Item::new(lexicon, texts, name, description)?;
            vocabulary.add(lexicon, &item.name, role);
            vocabulary.add(lexicon, &item.description, Role::Description);
            Ok(item)
        };
        let service = item(texts, &source.name, &source.description, Role::Intent)?;
        let intents =
            source.intents.iter().map(|i| item(texts, &i.name, &i.description, Role::Intent));
        let intents = intents.collect::<Result<_>>()?;
        let mut slots = Vec::new();
        for &index in wording.slots {
            let slot = &source.slots[index];
            let item = item(texts, &slot.name, &slot.description, Role::Slot)?;
            let members = members(lexicon, texts, slot, wording.encode_members)?;
            slots.push(CardSlot {
                index,
                item,
                members,
                keywords: Vec::new(),
                member_words: Vec::new(),
            });
        }
        for member in slots.iter().flat_map(|slot| &slot.members).filter(|m| m.truth.is_none()) {
            vocabulary.add(lexicon, &member.pieces, Role::Member);
        }
        let keywords =
            vocabulary.keywords(&slots.iter().map(|slot| &slot.item).collect::<Vec<_>>());
        for (slot, keywords) in slots.iter_mut().zip(keywords) {
            let named = slot.members.iter().filter(|member| member.truth.is_none());
            slot.member_words = vocabulary.plain_keywords(named.flat_map(|member| &member.pieces));
            slot.keywords = keywords;
        }
        Ok(Self { service, intents, slots, vocabulary })
    }
}

fn members(lexicon: &Lexicon, texts: &mut Texts, slot: &Slot, encode: bool) -> Result<Vec<Member>> {
    let all = slot.members.as_deref().unwrap_or_default();
    let member = |member: &String| {
        let truth = truth(member, slot, all);
        let words = as_words(member);
        let spelled = match (truth, member.parse().ok().and_then(|n: usize| NUMBER_WORDS.get(n))) {
            (Some(truth), _) => truth.to_string(),
            (None, Some(word)) => format!("{member} {word}"),
            (None, None) => words.clone(),
        };
        let pieces = lexicon.ids(&spelled, 2 * NAME_PIECES)?;
        let text =
            (encode && all.len() <= SHOWN_MEMBERS).then(|| texts.add(lexicon, pieces.clone()));
        let is_telling = truth.is_none() && pieces.iter().any(|&id| lexicon.weight(id) == 1.0);
        let stems = if is_telling { stems(&words) } else { Vec::new() };
        Ok(Member { pieces, literal: normalized(&words), stems, text, truth })
    };
    all.iter().map(member).collect()
}

/// Reads the usual spellings of a boolean as one.
fn truth(member: &str, slot: &Slot, all: &[String]) -> Option<bool> {
    let read = |member: &str| match member.to_lowercase().as_str() {
        "true" | "yes" | "y" => Some(true),
        "false" | "no" | "n" => Some(false),
        _ => None,
    };
    let is_boolean = slot.value_type == ValueType::Boolean
        || all.len() == 2 && all.iter().all(|m| read(m).is_some());
    read(member).filter(|_| is_boolean)
}
