//! Averaging backends.

use sppd_dst::*;

use crate::support::{Notation, assert_fails, evening, values};

/// Is sure that the weather's city changes, and proposes these bytes of the user's text for it.
struct Sees(Option<std::ops::Range<usize>>, f32);

impl NluBackend for Sees {
    fn read(&self, frames: &[Frame<'_>]) -> Result<Vec<Evidence>> {
        let read = |frame: &Frame<'_>| {
            let mut evidence = Evidence::new(frame.service);
            let city = frame.service.slots.iter().position(|slot| slot.name == "city").unwrap();
            let reading =
                self.0.clone().map(|range| Reading::Span { speaker: Speaker::User, range });
            evidence.slots[city].status = Status::active(1.0);
            evidence.slots[city]
                .values
                .extend(reading.map(|reading| Proposal { reading, probability: self.1 }));
            evidence
        };
        Ok(frames.iter().map(read).collect())
    }
}

fn city(ensemble: Ensemble) -> Option<Value> {
    let mut tracker = Tracker::new(ensemble, evening());
    tracker.observe_turn(Turn::new("Oslo or Rome").pinned(["weather"])).unwrap();
    tracker.state("weather").unwrap().value("city").cloned()
}

#[test]
fn the_value_with_the_highest_mean_wins() {
    let two_to_one =
        Ensemble::new(Sees(Some(8..12), 1.0)).and(Sees(Some(0..4), 0.9)).and(Sees(Some(0..4), 0.6));
    let value = city(two_to_one).unwrap();
    assert_eq!(value.text(), Some("Oslo"));
    assert!((value.confidence - 0.5).abs() < 1e-6);
}

#[test]
fn a_value_that_only_a_minority_sees_is_dropped() {
    let minority = Ensemble::new(Sees(Some(0..4), 0.9)).and(Sees(None, 0.0)).and(Sees(None, 0.0));
    assert_eq!(city(minority), None);
}

#[test]
fn it_routes_as_its_members_do_and_passes_their_faults_on() {
    let mut tracker = Tracker::new(Ensemble::new(Notation).and(Notation), evening());
    tracker.observe_turn("@taxi; destination=the pier").unwrap();
    assert_eq!(values(&tracker, "taxi"), "destination=the pier");
    assert_fails(tracker.observe_turn("fail"), &["told to fail"]);

    let mut tracker = Tracker::new(Ensemble::new(Notation).and(Sees(Some(0..1), 7.0)), evening());
    assert_fails(tracker.observe_turn(Turn::new("x").pinned(["weather"])), &["no probability"]);
}
