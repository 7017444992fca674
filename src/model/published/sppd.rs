//! SPPD's sentence pairs.

use super::asked::{Asked, AskedSlot, Gate, Pair, Prompt, SENTENCE_PIECES, Values, sentence};
use super::sheet::{Head, Sheet};
use crate::model::System;
use crate::model::lexicon::{Lexicon, PieceId, as_words};
use crate::model::logit::Question;
use crate::model::passage::Spot;
use crate::{Frame, Result, Slot, Speaker};

/// SPPD's models. Their order is that of their names.
#[derive(Clone, Copy)]
pub(super) enum Task {
    Intent,
    Request,
    Status,
    Value,
    Tagging,
    Relation,
}

impl Task {
    pub const NAMES: [&str; 6] = ["intent", "request", "status", "value", "tagging", "relation"];

    fn encoder(self, system: System) -> usize {
        if system == System::Sppd { self as usize } else { 0 }
    }
}

/// The system's acts in words: `offer name luigi's , time 7 pm ; request date`. A turn without
/// acts is read as its text.
fn acts(frame: &Frame<'_>) -> String {
    if frame.system.acts.is_empty() {
        return frame.system.text.clone();
    }
    let (mut text, mut last) = (String::new(), None);
    for act in frame.acts() {
        match last.replace(act.kind) {
            Some(kind) if kind == act.kind => text += " ,",
            before => {
                text += if before.is_some() { " ; " } else { "" };
                text += &as_words(&format!("{:?}", act.kind));
            }
        }
        let value =
            |value: &String| if act.slot.is_some() { value.clone() } else { as_words(value) };
        let values: Vec<String> = act.values.iter().map(value).collect();
        text +=
            &format!(" {} {}", as_words(act.slot.as_deref().unwrap_or("")), values.join(" or "));
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn ask(
    prompt: &Prompt<'_>,
    sheet: &mut Sheet,
    keep: &mut dyn FnMut(Pair) -> bool,
) -> Result<Asked> {
    let &Prompt { system, lexicon, frame, wording, passage, withhold_intent } = prompt;
    let mut add = |task: Task, first: &[PieceId], second: &[PieceId]| {
        sheet.add(lexicon, task.encoder(system), [first, second])
    };
    let user = passage.user.ids();
    let said = lexicon.all_ids(&acts(frame).to_lowercase())?;
    // The end of a long turn is what the user answers.
    let said = &said[said.len().saturating_sub(SENTENCE_PIECES)..];
    let exchange = [said, &[lexicon.sep], &user].concat();

    let mut asked = Asked::default();
    if keep(Pair::Intent) {
        let is_previous =
            |&intent: &usize| frame.state().intent() == Some(&frame.service.intents[intent].name);
        let previous = match (0..wording.intents.len()).find(is_previous) {
            _ if withhold_intent => Vec::new(),
            Some(intent) => sentence(lexicon, &wording.intents[intent].name, "")?,
            None => sentence(lexicon, "none", "")?,
        };
        let second = [&previous[..], &exchange].concat();
        let intents = wording.intents.iter().enumerate();
        let intents =
            intents.map(|(index, intent)| (Some(index), &*intent.name, &*intent.description));
        let mut answers = Vec::new();
        for (answer, name, description) in intents.chain([(None, "none", "no intent")]) {
            let pair = add(Task::Intent, &sentence(lexicon, name, description)?, &second);
            answers.push((answer, pair.cls.score(Head::Intent)));
        }
        asked.intents.push(Question(answers));
    }
    for (slot, (definition, words)) in frame.service.slots.iter().zip(&wording.slots).enumerate() {
        let first = sentence(lexicon, &words.name, &words.description)?;
        let requested = keep(Pair::Request { slot }).then(|| {
            Question::whether(add(Task::Request, &first, &user).cls.score(Head::Requested))
        });
        if !frame.service.is_settable(&definition.name) {
            asked.slots.push(AskedSlot { requested, ..AskedSlot::default() });
            continue;
        }
        let gate = keep(Pair::Status { slot })
            .then(|| Gate::question(add(Task::Status, &first, &exchange).cls));
        let values = match &definition.members {
            Some(members) => {
                let mut questions = Vec::new();
                for member in
                    (0..members.len()).filter(|&member| keep(Pair::Value { slot, member }))
                {
                    let first = sentence(lexicon, &words.name, &as_words(&members[member]))?;
                    let score = add(Task::Value, &first, &exchange).cls.score(Head::Member);
                    questions.push((member, Question::whether(score)));
                }
                Values::EachMember(questions)
            }
            None if keep(Pair::Tagging { slot }) => {
                let pair = add(Task::Tagging, &first, &user);
                Values::Span([Head::Start, Head::End].map(|head| {
                    let spot = |piece| {
                        (
                            Some(Spot { speaker: Speaker::User, piece }),
                            pair.second.after(piece).score(head),
                        )
                    };
                    Question(
                        (0..user.len()).map(spot).chain([(None, pair.cls.score(head))]).collect(),
                    )
                }))
            }
            None => Values::None,
        };
        asked.slots.push(AskedSlot { requested, gate, values });
    }
    Ok(asked)
}

/// Whether two slots of different services hold the same kind of value, so that one may carry
/// over the other's.
pub(crate) fn relation(
    system: System,
    lexicon: &Lexicon,
    slots: [&Slot; 2],
    sheet: &mut Sheet,
) -> Result<Question<bool>> {
    let [first, second] = slots.map(|slot| sentence(lexicon, &slot.name, &slot.description));
    let pair = sheet.add(lexicon, Task::Relation.encoder(system), [&first?, &second?]);
    Ok(Question::whether(pair.cls.score(Head::Related)))
}
