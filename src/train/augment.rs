//! Varies schemas and turns in the ways that real ones vary.

use fastrand::Rng;

use super::sampler::{Source, Topic};
use crate::corpus::labels::Label;
use crate::corpus::sgd::Exchange;
use crate::dialogue::occurrences;
use crate::model::lexicon::Lexicon;
use crate::model::passage::Passage;
use crate::{Candidate, DialogueState, Frame, Service, SystemTurn};

/// The most slots on a training card.
const SLOTS: usize = 20;

/// A service with names and descriptions drawn apart from its paraphrases. Some descriptions are
/// left blank, and some names mean nothing, so that the model learns to go by either.
pub(super) fn wording(topic: &Topic, rng: &mut Rng) -> Service {
    let mut service = Service::clone(&topic.service);
    let blank = if rng.f32() < 0.06 { 1.0 } else { 0.05 };
    let mut reword =
        |name: &mut String, description: &mut String, of: &dyn Fn(&Service) -> [&String; 2]| {
            for (part, text) in [&mut *name, &mut *description].into_iter().enumerate() {
                if rng.f32() < 0.65
                    && let Some(paraphrase) = rng.choice(&topic.paraphrases)
                {
                    text.clone_from(of(paraphrase)[part]);
                }
            }
            if rng.f32() < blank {
                description.clear();
            } else if description.contains(' ') && rng.f32() < 0.03 {
                *name = (0..3).map(|_| rng.lowercase()).collect();
            }
        };
    reword(&mut service.name, &mut service.description, &|s| [&s.name, &s.description]);
    for (i, slot) in service.slots.iter_mut().enumerate() {
        reword(&mut slot.name, &mut slot.description, &|s| {
            [&s.slots[i].name, &s.slots[i].description]
        });
    }
    for (i, intent) in service.intents.iter_mut().enumerate() {
        reword(&mut intent.name, &mut intent.description, &|s| {
            [&s.intents[i].name, &s.intents[i].description]
        });
    }
    service
}

/// For each of a frame's candidates, its service in the words of one paraphrase, or else nothing.
pub(super) fn sources<'a>(
    source: &'a Source,
    frame: &Frame<'_>,
    rng: &mut Rng,
) -> Vec<&'a Service> {
    let Some(paraphrase) = rng.choice(&source.paraphrases).filter(|_| rng.f32() < 0.6) else {
        return Vec::new();
    };
    let pairs = || source.corpus.schema().services().iter().zip(paraphrase.services());
    let reworded = |candidate: &Candidate<'_>| {
        pairs().find(|(own, _)| own.name == candidate.service.name).map(|(_, other)| &**other)
    };
    frame.candidates.iter().filter_map(reworded).collect()
}

/// The slots to show. Leaving out one that the user fills teaches that not every value has a
/// slot, and leaving out results saves time.
pub(super) fn slots(service: &Service, rng: &mut Rng) -> Vec<usize> {
    let chance =
        |slot: usize| if service.is_settable(&service.slots[slot].name) { 0.95 } else { 0.6 };
    let mut slots: Vec<usize> =
        (0..service.slots.len()).filter(|&slot| rng.f32() < chance(slot)).collect();
    rng.shuffle(&mut slots);
    slots.truncate(SLOTS);
    slots
}

/// A system turn as text, as acts, or as both.
pub(super) fn system(system: &SystemTurn, rng: &mut Rng) -> SystemTurn {
    let mut system = system.clone();
    match rng.f32() {
        ..0.28 => system.acts.clear(),
        ..0.48 if !system.acts.is_empty() => system.text.clear(),
        _ => {}
    }
    system
}

/// An utterance as it may be typed in haste. Every byte that stays keeps its place.
pub(super) fn utterance(utterance: &str, rng: &mut Rng) -> String {
    let kept =
        if rng.f32() < 0.2 { utterance.trim_end_matches(['.', '!', '?']) } else { utterance };
    if rng.f32() < 0.15 { kept.to_ascii_lowercase() } else { kept.to_owned() }
}

/// Now and then, another intent in place of the one under way. A first turn often fits two, and a
/// model that has only seen the right one before it never takes back a wrong guess.
pub(super) fn mistake_intent(state: &mut DialogueState, service: &Service, rng: &mut Rng) {
    let Some(right) = state.service(&service.name).intent() else { return };
    let others: Vec<_> = service.intents.iter().filter(|intent| intent.name != right).collect();
    if let Some(other) = rng.choice(others).filter(|_| rng.f32() < 0.12) {
        state.service_mut(&service.name).intent = Some(other.name.clone());
    }
}

/// Of a long turn, the window with the most values has the best claim to its labels.
pub(super) fn fullest(windows: Vec<Passage>, exchange: &Exchange<'_>) -> Option<Passage> {
    let states = exchange.user.frames.iter().flat_map(|frame| &frame.state);
    let values = states.flat_map(|state| state.slot_values.values().flatten());
    windows.into_iter().max_by_key(|window| {
        let is_in = |value: &&String| !occurrences(&window.user.text, value).is_empty();
        (window.has_reply, values.clone().filter(is_in).count())
    })
}

/// Hides a few pieces, so that values are also found by what stands around them.
pub(super) fn blur(passage: &mut Passage, lexicon: &Lexicon, rng: &mut Rng) {
    for piece in passage.system.pieces.iter_mut().chain(&mut passage.user.pieces) {
        if rng.f32() < 0.02 {
            piece.id = lexicon.unknown;
        }
    }
}

/// Now and then, the services and slots that hold the free-form values that a turn carries over.
/// In labelled dialogues the right value is nearly always at hand, and a model that never misses
/// it learns to take whatever is, such as a film's title for a city.
pub(super) fn forgotten(
    frame: &Frame<'_>,
    exchange: &Exchange<'_>,
    rng: &mut Rng,
) -> Vec<(String, String)> {
    let gold = exchange.frame(&frame.service.name);
    let Some(gold) = gold.filter(|_| rng.f32() < 0.25) else { return Vec::new() };
    let free_form = frame.service.slots.iter().filter(|slot| slot.members.is_none());
    let labels = free_form.map(|slot| Label::new(frame, slot, gold));
    let labels: Vec<_> =
        labels.filter(|label| !label.is_unchanged && label.spans.is_empty()).collect();
    let is_carried = |held: &&Candidate<'_>| labels.iter().any(|label| label.accepts(held.text));
    let carried = frame.candidates.iter().filter(is_carried);
    carried.map(|held| (held.service.name.clone(), held.slot.name.clone())).collect()
}
