//! What a turn does to the state, whatever the backend.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use sppd_dst::*;

use crate::support::{Notation, assert_fails, evening, scripted, values};

fn services(update: &Update) -> Vec<&str> {
    update.services().iter().map(|service| service.service.as_str()).collect()
}

#[test]
fn a_turn_reports_what_changed_and_where_it_came_from() {
    let mut tracker = scripted();
    tracker.observe_turn("@restaurant; !book_table; name=Café Lume; time=7").unwrap();
    let text = "name=Café Lume; time=huit ☕; date=*; phone?";
    let update = tracker.observe_turn(text).unwrap();

    let [date, time] = update.changes() else { panic!("{update:?}") };
    assert!(date.value.as_ref().unwrap().is_dontcare());
    assert_eq!(time.previous.as_ref().unwrap().text(), Some("7"));
    let Source::Span { turn: 1, speaker: Speaker::User, range } =
        &time.value.as_ref().unwrap().source
    else {
        panic!()
    };
    assert_eq!(&text[range.clone()], "huit ☕");
    let state = tracker.state("restaurant").unwrap();
    assert_eq!(
        (state.intent(), state.requested()),
        (Some("book_table"), &["phone".to_owned()][..])
    );
    assert!(state.value("city").is_none());
}

#[test]
fn requested_slots_last_one_turn_even_when_the_service_changes() {
    let mut tracker = scripted();
    tracker.observe_turn("@restaurant; phone?").unwrap();
    tracker.observe_turn("@taxi").unwrap();
    assert!(tracker.state("restaurant").unwrap().requested().is_empty());
}

#[test]
fn an_offer_in_text_can_be_accepted_after_small_talk() {
    let mut tracker = scripted();
    tracker.observe_turn("@restaurant").unwrap();
    let update = tracker.observe_turn(Turn::new("chat").after("name=Nell's; time=7 pm")).unwrap();
    assert!(update.services().is_empty() && update.changes().is_empty());
    tracker.observe_turn("name=^; time=^").unwrap();
    assert_eq!(values(&tracker, "restaurant"), "name=Nell's; time=7 pm");
    let source = &tracker.state("restaurant").unwrap().value("name").unwrap().source;
    assert_eq!(*source, Source::Span { turn: 1, speaker: Speaker::System, range: 5..11 });
}

#[test]
fn the_host_can_narrow_or_pin_the_services() {
    let observe = |turn: Turn| scripted().observe_turn(turn).unwrap();
    assert_eq!(services(&observe("@taxi; @weather".into())), ["taxi", "weather"]);
    assert_eq!(
        services(&observe(Turn::new("@taxi; @weather").among(["weather", "restaurant"]))),
        ["weather"]
    );
    assert_eq!(services(&observe(Turn::new("@taxi").pinned(["weather", "weather"]))), ["weather"]);
    assert_eq!(services(&observe("@taxi; @weather; @restaurant".into())).len(), 2);
}

/// Gives every service that a turn names this relevance.
struct Doubting(f32);

impl NluBackend for Doubting {
    fn read(&self, frames: &[Frame<'_>]) -> Result<Vec<Evidence>> {
        let mut all = Notation.read(frames)?;
        all.iter_mut()
            .for_each(|evidence| evidence.relevance = evidence.relevance.round() * self.0);
        Ok(all)
    }
}

#[test]
fn a_doubtful_service_counts_only_where_the_turn_touches_a_slot() {
    let counts = |relevance, turn: &str| {
        let update = Tracker::new(Doubting(relevance), evening()).observe_turn(turn).unwrap();
        services(&update) == ["taxi"]
    };
    assert!(counts(0.9, "@taxi") && !counts(0.2, "@taxi"));
    let ride = "@taxi; destination=the pier";
    assert!(counts(0.2, ride) && !counts(0.01, ride));
}

struct Counting(AtomicUsize);

impl NluBackend for Counting {
    fn read(&self, frames: &[Frame<'_>]) -> Result<Vec<Evidence>> {
        self.0.fetch_add(frames.len(), Ordering::Relaxed);
        Notation.read(frames)
    }

    fn rank(&self, utterance: &str, services: &[&Arc<Service>]) -> Result<Option<Vec<f32>>> {
        Notation.rank(utterance, services)
    }
}

#[test]
fn of_a_hundred_services_at_most_three_are_read() {
    let schema = Schema::new((0..100).map(|n| Service::new(format!("s{n}"), ""))).unwrap();
    let backend = Arc::new(Counting(AtomicUsize::new(0)));
    let mut tracker = Tracker::new(backend.clone(), schema);
    for (text, expected, frames) in [
        ("@s71", vec!["s71"], 3),
        ("yes", vec!["s71"], 2),
        ("chat", vec![], 3),
        ("@s8; @s9", vec!["s8", "s9"], 3),
    ] {
        assert_eq!(services(&tracker.observe_turn(text).unwrap()), expected);
        assert_eq!(backend.0.swap(0, Ordering::Relaxed), frames);
    }
}

#[test]
fn a_failed_call_leaves_the_state_as_it_was() {
    let mut tracker = scripted();
    tracker.observe_turn("@taxi; riders=2").unwrap();
    let before = tracker.snapshot();
    let offer = SystemTurn::default().offer("taxi", "car", "van");
    assert_fails(tracker.observe_turn(Turn::new("fail").after(offer.clone())), &["told to fail"]);
    assert_fails(
        tracker.observe_turn(Turn::new("").after(offer.clone().request("taxi", "tip"))),
        &["slot `taxi.tip`"],
    );
    assert_fails(
        tracker.observe_turn(Turn::new("").after(offer.offer_intent("taxi", "fly"))),
        &["intent `taxi.fly`"],
    );
    assert_fails(tracker.observe_turn(Turn::new("").pinned(["bus"])), &["service `bus`"]);
    assert_fails(tracker.observe_turn("x".repeat(Limit::TurnBytes.max() + 1)), &["65537", "65536"]);
    assert_fails(
        tracker.observe_turn(Turn::new("").after("x".repeat(70_000))),
        &["bytes in a turn"],
    );
    assert_eq!(tracker.snapshot(), before);
}

struct Rogue(fn(&mut Evidence));

impl NluBackend for Rogue {
    fn read(&self, frames: &[Frame<'_>]) -> Result<Vec<Evidence>> {
        let mut evidence = Notation.read(frames)?;
        evidence.iter_mut().for_each(self.0);
        Ok(evidence)
    }
}

impl StatePolicy for Rogue {
    fn decide(&self, frame: &Frame<'_>, evidence: &Evidence) -> Decision {
        let mut decision = Decision::new(frame, evidence);
        decision.edits = ["destination", "car"]
            .map(|slot| Edit::new(slot, Value::new("sledge", Source::Host, 1.0)))
            .into();
        decision
    }
}

#[test]
fn wrong_answers_from_a_backend_or_a_policy_are_errors() {
    let observe = |tracker: &mut Tracker| tracker.observe_turn("@taxi; destination=é");
    assert_fails(
        observe(&mut Tracker::new(Rogue(|e| e.slots.clear()), evening())),
        &["each intent and slot"],
    );
    assert_fails(
        observe(&mut Tracker::new(Rogue(|e| e.relevance = f32::NAN), evening())),
        &["no probability"],
    );
    let mut tracker = scripted().with_policy(Rogue(|_| {}));
    assert_fails(observe(&mut tracker), &["`car`", "sledge", "luxury"]);
    assert_eq!(tracker.dialogue(), &DialogueState::default());

    let split_character = Rogue(|e| {
        e.slots[0].values.iter_mut().for_each(|value| {
            value.reading = Reading::Span { speaker: Speaker::User, range: 19..20 }
        });
    });
    assert!(observe(&mut Tracker::new(split_character, evening())).unwrap().changes().is_empty());
}

#[test]
fn one_failure_in_a_batch_does_not_touch_the_others() {
    let first = scripted();
    let mut trackers = [first.new_dialogue(), first.new_dialogue(), scripted(), first];
    let texts = ["@taxi; riders=1", "fail", "@taxi; riders=3", "@taxi; riders=4"];
    let results = Tracker::observe_turns(trackers.iter_mut().zip(texts));
    assert_eq!(results.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, false, true, true]);
    assert_eq!(
        trackers.each_ref().map(|tracker| values(tracker, "taxi")),
        ["riders=1", "", "riders=3", "riders=4"]
    );
}

#[test]
fn the_state_does_not_grow_with_the_dialogue() {
    let mut tracker = scripted();
    let mut size_after = |turns: std::ops::Range<usize>| {
        for n in turns {
            tracker
                .observe_turn(Turn::new(format!("@taxi; destination=stop {n:04}")).after("fare=9"))
                .unwrap();
        }
        serde_json::to_string(&tracker.snapshot()).unwrap().len()
    };
    let (early, late) = (size_after(0..200), size_after(200..900));
    assert_eq!(early, late);
}

#[test]
fn a_mention_in_text_does_not_shift_the_candidates() {
    let mut tracker = scripted();
    tracker.observe_turn("@restaurant; city=Bristol").unwrap();
    tracker.observe_turn(Turn::new("@weather; city=^").after("name=Casa Lume")).unwrap();
    assert_eq!(values(&tracker, "weather"), "city=Bristol");
}
