//! Seeded random input, against what must always hold. `FUZZ_ROUNDS` multiplies the rounds.

use fastrand::Rng;
use serde_json::{Value as Json, json};
use sppd_dst::policy::SppdPolicy;
use sppd_dst::*;

use crate::support::{ODD_TEXTS, evening, now};

pub fn seeds(rounds: u64) -> impl Iterator<Item = Rng> {
    let factor = std::env::var("FUZZ_ROUNDS").map_or(1, |factor| factor.parse().unwrap());
    (0..rounds * factor).map(|seed| Rng::with_seed(seed).fork())
}

pub fn random_text(rng: &mut Rng, words: &str) -> String {
    let words: Vec<&str> = words.split(' ').chain(ODD_TEXTS).collect();
    (0..rng.usize(..7)).map(|_| words[rng.usize(..words.len())]).collect::<Vec<_>>().join(" ")
}

/// Asserts that each new value is where its source says, and fits its slot.
pub fn assert_sourced(tracker: &Tracker, turns: &[Turn], update: &Update) {
    assert!((0.0..=1.0).contains(&update.confidence()));
    for change in update.changes() {
        assert_eq!(
            tracker.state(&change.service).unwrap().value(&change.slot),
            change.value.as_ref()
        );
        assert_ne!(change.value, change.previous);
        let slot = tracker.schema().service(&change.service).unwrap().slot(&change.slot).unwrap();
        for value in change.value.iter().chain(&change.runners_up) {
            assert!((0.0..=1.0).contains(&value.confidence));
            let Some(text) = value.text() else { continue };
            assert_eq!(slot.admit(text), Some(text));
            match &value.source {
                Source::Span { turn, speaker, range } => {
                    let turn = &turns[*turn as usize];
                    let said =
                        if *speaker == Speaker::User { &turn.text } else { &turn.system.text };
                    assert_eq!(slot.admit(&said[range.clone()]), Some(text));
                }
                Source::SystemAct { turn } => {
                    let mut said =
                        turns[*turn as usize].system.acts.iter().flat_map(|act| &act.values);
                    assert!(said.any(|said| slot.admit(said) == Some(text)));
                }
                Source::Member { .. } => assert!(slot.members.is_some()),
                Source::Carried { service, .. } => assert_ne!(*service, change.service),
                source => panic!("{source:?}"),
            }
        }
    }
}

/// Returns noise that depends only on the frame.
struct Noise;

impl NluBackend for Noise {
    fn read(&self, frames: &[Frame<'_>]) -> Result<Vec<Evidence>> {
        let read = |frame: &Frame<'_>| {
            let rng =
                &mut Rng::with_seed((frame.utterance.len() * 31 + frame.service.name.len()) as u64)
                    .fork();
            let mut evidence = Evidence::new(frame.service);
            (evidence.relevance, evidence.intents[0]) = (rng.f32(), rng.f32());
            for slot in &mut evidence.slots {
                let proposal = |rng: &mut Rng| {
                    let speaker = if rng.bool() { Speaker::User } else { Speaker::System };
                    let reading = match rng.u8(..3) {
                        0 => Reading::Span { speaker, range: rng.usize(..20)..rng.usize(..30) },
                        1 => Reading::Member { speaker, index: rng.usize(..8) },
                        _ => Reading::ActValue { act: rng.usize(..2), index: rng.usize(..2) },
                    };
                    Proposal { reading, probability: rng.f32() }
                };
                slot.status = Status {
                    dontcare: rng.f32() / 2.0,
                    cleared: rng.f32() / 2.0,
                    ..Status::active(rng.f32())
                };
                (slot.values, slot.mention) =
                    (vec![proposal(rng), proposal(rng)], Some(proposal(rng)));
                slot.related = (0..rng.usize(..9)).map(|_| rng.f32()).collect();
                slot.sources = rng
                    .bool()
                    .then(|| Sources { system: rng.f32(), carried: slot.related.clone() });
            }
            evidence
        };
        Ok(frames.iter().map(read).collect())
    }
}

#[test]
fn no_policy_invents_a_value_and_snapshots_change_nothing() {
    let (schema, mut changes) = (evening(), 0);
    for mut rng in seeds(150) {
        let mut tracker = Tracker::new(Noise, schema.clone());
        if rng.bool() {
            tracker = tracker.with_policy(SppdPolicy::default());
        }
        let mut turns = Vec::new();
        for _ in 0..12 {
            let mut text = || random_text(&mut rng, "van 2 Nell's true");
            turns.push(Turn::new(text()).after(
                SystemTurn::new(text()).offer("taxi", "car", &text()).confirm(
                    "weather",
                    "city",
                    &text(),
                ),
            ));
            let snapshot: Snapshot = match rng.bool() {
                true => serde_json::from_str(&serde_json::to_string(&tracker.snapshot()).unwrap())
                    .unwrap(),
                false => postcard::from_bytes(&postcard::to_allocvec(&tracker.snapshot()).unwrap())
                    .unwrap(),
            };
            let mut restored = tracker.new_dialogue();
            restored.restore(&snapshot).unwrap();
            let update = tracker.observe_turn(turns[turns.len() - 1].clone()).unwrap();
            assert_eq!(restored.observe_turn(turns[turns.len() - 1].clone()).unwrap(), update);
            assert_eq!(restored.snapshot(), tracker.snapshot());
            assert_sourced(&tracker, &turns, &update);
            changes += update.changes().len();
        }
    }
    assert!(changes > 1000);
}

fn random_json(rng: &mut Rng, depth: usize) -> Json {
    const KEYS: &str = "properties properties properties type items enum const default required anyOf allOf oneOf $ref \
        format minimum nullable name function tools parameters a b service_name slots intents possible_values";
    const TEXTS: &str =
        "string integer object array boolean null number date a b # #/properties/a #/% é";
    let pick = |rng: &mut Rng, words: &'static str| {
        rng.choice(words.split(' ').collect::<Vec<_>>()).unwrap()
    };
    match rng.u8(..if depth == 0 { 4 } else { 9 }) {
        0 => json!([json!(null), json!(true), json!(-1), json!(1e300), json!("")][rng.usize(..5)]),
        1..4 => json!(pick(rng, TEXTS)),
        4 => (0..rng.u8(..3)).map(|_| random_json(rng, depth - 1)).collect(),
        _ => (0..rng.u8(..3)).map(|_| (pick(rng, KEYS), random_json(rng, depth - 1))).collect(),
    }
}

#[test]
fn any_json_is_imported_or_refused() {
    let mut imported = 0;
    for mut rng in seeds(20_000) {
        let form = json!({ "properties": { "a": random_json(&mut rng, 4), "b": random_json(&mut rng, 2) } });
        let document = if rng.bool() { form } else { random_json(&mut rng, 5) };
        let Ok(schema) = Schema::from_json(&document.to_string()) else { continue };
        let service = schema.services()[0].clone();
        let mut tracker = Tracker::new(Noise, schema);
        tracker
            .set_intent(&service.name, service.intents.first().map(|intent| intent.name.as_str()))
            .unwrap();
        assert_eq!(
            tracker.call(&service.name, &now()).unwrap().is_some(),
            !service.intents.is_empty()
        );
        imported += 1;
    }
    assert!(imported > 500, "{imported}");
}

#[test]
fn any_text_is_resolved_or_kept_raw() {
    const WORDS: &str = "a half and in ago next last Friday May of the 0 7 12 31 -5 127 9999 32767 99999999999 1e9 7:30 1/2 \
        2/30/99 pm night to past quarter hours years days $ k dozen minus this month year";
    use ValueType::*;
    for mut rng in seeds(5_000) {
        let text = random_text(&mut rng, WORDS);
        for value_type in [Integer, Decimal, Boolean, Money, Date, Time, DateTime, Duration] {
            match value_type.resolve(&text, &now()) {
                Typed::Unparsed(raw) | Typed::Ambiguous { text: raw, .. } => assert_eq!(raw, text),
                typed => assert!(typed.is_resolved()),
            }
        }
    }
}
