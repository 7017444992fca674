//! Storing dialogues.

use sppd_dst::*;

use crate::support::{Notation, assert_fails, evening, repository, scripted, values};

fn stored() -> Tracker {
    let mut tracker = scripted();
    let offer = SystemTurn::new("name=Nell's").offer("restaurant", "time", "7 pm");
    tracker
        .observe_turn(Turn::new("@restaurant; !book_table; name=^; time=^; date=*").after(offer))
        .unwrap();
    tracker.finish("restaurant").unwrap();
    tracker.set("taxi", "car", "luxury").unwrap();
    tracker.observe_turn("@taxi; !order_taxi; destination=^; car=van; fare?").unwrap();
    tracker
}

/// The fixture was written by the release that introduced its format, and never changes.
#[test]
fn format_1_opens_whole() {
    let text = std::fs::read_to_string(repository("tests/fixtures/snapshot-1.json")).unwrap();
    let mut tracker = scripted();
    tracker.restore(&serde_json::from_str(&text).unwrap()).unwrap();
    assert_eq!(tracker.snapshot(), stored().snapshot());
    assert!(tracker.undo());
    assert_eq!(values(&tracker, "taxi"), "car=luxury");
}

#[test]
fn a_later_format_is_refused() {
    let error = serde_json::from_str::<Snapshot>(r#"{"version": 2, "state": 0}"#).unwrap_err();
    assert!(error.to_string().contains("version 2"), "{error}");
}

fn changed(change: impl Fn(&mut Service)) -> Tracker {
    let mut services: Vec<Service> =
        evening().services().iter().map(|service| Service::clone(service)).collect();
    change(&mut services[1]);
    Tracker::new(Notation, Schema::new(services).unwrap())
}

#[test]
fn a_schema_that_grew_takes_the_snapshot() {
    let mut tracker = changed(|taxi| taxi.slots.insert(0, Slot::text("pickup", "")));
    tracker.restore(&stored().snapshot()).unwrap();
    assert_eq!(tracker.dialogue(), stored().dialogue());
}

#[test]
fn a_schema_that_shrank_names_what_does_not_fit_and_loses_nothing() {
    let mut tracker = changed(|taxi| {
        taxi.slots[2].members = Some(vec!["luxury".into()]);
        taxi.intents[0].name = "hail".into();
    });
    let snapshot = stored().snapshot();
    assert_fails(tracker.restore(&snapshot), &["`van`", "taxi.order_taxi"]);
    assert_eq!(tracker.dialogue().turns(), 0);
    assert_eq!(snapshot.dialogue().service("taxi").text("car"), Some("van"));
    assert_eq!(tracker.restore_what_fits(&snapshot).len(), 2);
    assert_eq!(values(&tracker, "taxi"), "destination=Nell's");
}
