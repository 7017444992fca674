//! GOLOMB's sequences: `[CLS]` question `[SEP]` system and user `[SEP]`, then each intent and each
//! member after a marker.

use super::asked::{Asked, AskedSlot, Gate, Pair, Prompt, SENTENCE_PIECES, Values, sentence};
use super::sheet::{Head, Placed, Row, Sheet};
use crate::model::bert::POSITIONS;
use crate::model::lexicon::{Lexicon, PieceId, as_words};
use crate::model::logit::Question;
use crate::model::passage::Spot;
use crate::{Result, Slot, Speaker};

/// The most pieces that are read of an intent or a member, with its marker.
const CHOICE_PIECES: usize = 48;
/// Room for the special tokens.
const SPECIAL_PIECES: usize = 4;

/// Word embeddings are frozen, so markers are signs that the encoder knows and texts rarely hold.
const INTENT_MARKER: &str = "|";
const MEMBER_MARKER: &str = "^";

fn choice(lexicon: &Lexicon, marker: &str, text: &str) -> Result<Vec<PieceId>> {
    lexicon.ids(&format!("{marker} {}", text.to_lowercase()), CHOICE_PIECES)
}

/// Writes a question with its passage and choices. Returns where, and the row of each choice's
/// marker. Choices that do not fit go into further sequences.
fn write(
    sheet: &mut Sheet,
    lexicon: &Lexicon,
    [question, passage]: [&[PieceId]; 2],
    mut choices: &[Vec<PieceId>],
) -> (Placed, Vec<Row>) {
    let mut markers = Vec::new();
    let mut page = |choices: &mut &[Vec<PieceId>]| {
        let (mut second, mut offsets) = ([passage, &[lexicon.sep]].concat(), Vec::new());
        while let Some((choice, rest)) = choices.split_first()
            && question.len() + second.len() + choice.len() + SPECIAL_PIECES <= POSITIONS
        {
            offsets.push(second.len());
            second.extend(choice);
            *choices = rest;
        }
        let placed = sheet.add(lexicon, 0, [question, &second]);
        markers.extend(offsets.into_iter().map(|offset| placed.second.after(offset)));
        placed
    };
    let first = page(&mut choices);
    while !choices.is_empty() {
        page(&mut choices);
    }
    (first, markers)
}

pub(super) fn ask(
    prompt: &Prompt<'_>,
    sheet: &mut Sheet,
    keep: &mut dyn FnMut(Pair) -> bool,
) -> Result<Asked> {
    let &Prompt { lexicon, frame, wording, passage, .. } = prompt;
    let text = [passage.system.ids(), vec![lexicon.sep], passage.user.ids()].concat();
    let spots = |speaker, first: usize| {
        let pieces = 0..passage.side(speaker).pieces.len();
        pieces.map(move |piece| (Spot { speaker, piece }, first + piece))
    };
    let mut intents = vec![choice(lexicon, INTENT_MARKER, "none")?];
    for intent in &wording.intents {
        let name = as_words(&intent.name);
        let words = if intent.description.is_empty() { &name } else { &intent.description };
        intents.push(choice(lexicon, INTENT_MARKER, words)?);
    }
    let intent = |markers: &[Row]| {
        let answers = markers[..intents.len()].iter().enumerate();
        Question(answers.map(|(i, row)| (i.checked_sub(1), row.score(Head::Intent))).collect())
    };
    let question = |slot: &Slot| {
        sentence(lexicon, &slot.name, &format!("{} ; {}", slot.description, wording.description))
    };

    let mut asked = Asked::default();
    for (slot, (definition, words)) in frame.service.slots.iter().zip(&wording.slots).enumerate() {
        if !keep(Pair::Question { slot }) {
            asked.slots.push(AskedSlot::default());
            continue;
        }
        let is_settable = frame.service.is_settable(&definition.name);
        let mut choices = intents.clone();
        for member in definition.members.iter().flatten().filter(|_| is_settable) {
            choices.push(choice(lexicon, MEMBER_MARKER, &as_words(member))?);
        }
        let (placed, markers) = write(sheet, lexicon, [&question(words)?, &text], &choices);
        asked.intents.push(intent(&markers));
        let values = match definition.members {
            _ if !is_settable => Values::None,
            Some(_) => {
                let members = markers[intents.len()..].iter().map(|row| row.score(Head::Member));
                Values::OneMember(Question(members.enumerate().collect()))
            }
            None => Values::Span([Head::Start, Head::End].map(|head| {
                let user = spots(Speaker::User, passage.system.pieces.len() + 1);
                let score = |(spot, at)| (Some(spot), placed.second.after(at).score(head));
                Question(spots(Speaker::System, 0).chain(user).map(score).collect())
            })),
        };
        asked.slots.push(AskedSlot {
            requested: Some(Question::whether(placed.cls.score(Head::Requested))),
            gate: is_settable.then(|| Gate::question(placed.cls)),
            values,
        });
    }
    if wording.slots.is_empty() {
        let question = lexicon.ids(&wording.description.to_lowercase(), SENTENCE_PIECES)?;
        asked.intents.push(intent(&write(sheet, lexicon, [&question, &text], &intents).1));
    }
    Ok(asked)
}
