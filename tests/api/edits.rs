//! The host's own changes.

use sppd_dst::*;

use crate::support::{Notation, assert_fails, scripted, values};

#[test]
fn set_and_clear() {
    let mut tracker = scripted();
    tracker.set("taxi", "car", "VAN").unwrap();
    tracker.set("taxi", "riders", Content::DontCare).unwrap();
    assert_eq!(values(&tracker, "taxi"), "car=van; riders=dontcare");
    assert_eq!(tracker.state("taxi").unwrap().value("car").unwrap().source, Source::Host);
    assert_fails(tracker.set("taxi", "car", "sledge"), &["`car`", "sledge"]);
    assert_fails(tracker.set("taxi", "destination", Content::list(["a", "b"])), &["one text"]);
    assert_fails(tracker.clear("taxi", "tip"), &["taxi.tip"]);
    tracker.clear("taxi", "car").unwrap();
    assert_eq!(values(&tracker, "taxi"), "riders=dontcare");
}

#[test]
fn the_word_dontcare_is_only_text() {
    let mut tracker = scripted();
    tracker.observe_turn("@taxi; destination=dontcare").unwrap();
    assert_eq!(tracker.state("taxi").unwrap().text("destination"), Some("dontcare"));
}

#[test]
fn a_list_slot_takes_lists() {
    let service = Service::new("shop", "").with_slot(Slot::text("items", "").list());
    let mut tracker = Tracker::new(Notation, Schema::new([service]).unwrap());
    tracker.set("shop", "items", Content::list(["figs"])).unwrap();
    tracker.observe_turn("@shop; items=rice; items=Figs").unwrap();
    assert_eq!(values(&tracker, "shop"), "items=figs, rice");
    tracker.observe_turn(Turn::new("items=^").after("items=tea")).unwrap();
    assert_eq!(values(&tracker, "shop"), "items=figs, rice, tea");
    tracker.set("shop", "items", Content::list([""; 0])).unwrap();
    assert_eq!(values(&tracker, "shop"), "items=");
}

#[test]
fn a_rejected_value_gives_way_to_the_one_before_and_is_not_retrieved() {
    let mut tracker = scripted();
    tracker.observe_turn("@restaurant; time=6").unwrap();
    tracker.observe_turn(Turn::new("time=^").after("time=7")).unwrap();
    assert_eq!(tracker.reject("restaurant", "time").unwrap().unwrap().text(), Some("6"));
    tracker.observe_turn("time=^").unwrap();
    assert_eq!(values(&tracker, "restaurant"), "time=6");
    assert_eq!(tracker.reject("restaurant", "time").unwrap(), None);
}

#[test]
fn rejecting_does_not_bring_back_what_the_user_took_back() {
    let mut tracker = scripted();
    for text in ["@restaurant; time=6", "time=", "time=8"] {
        tracker.observe_turn(text).unwrap();
    }
    assert_eq!(tracker.reject("restaurant", "time").unwrap(), None);
}

#[test]
fn the_last_eight_turns_can_be_undone() {
    let mut tracker = scripted();
    let mut states = Vec::new();
    for n in 0..10 {
        states.push(tracker.dialogue().clone());
        tracker
            .observe_turn(Turn::new(format!("@taxi; destination={n}")).after(format!("fare={n}")))
            .unwrap();
    }
    for expected in states[2..].iter().rev() {
        assert!(tracker.undo());
        assert_eq!(tracker.dialogue(), expected);
    }
    assert!(!tracker.undo());
}

#[test]
fn reset_forgets_one_service() {
    let mut tracker = scripted();
    tracker.observe_turn("@taxi; @weather; !order_taxi; riders=2; city=Oslo").unwrap();
    tracker.reset("taxi").unwrap();
    assert_eq!(tracker.state("taxi").unwrap(), &ServiceState::default());
    assert_eq!(
        (values(&tracker, "weather").as_str(), tracker.dialogue().focus()),
        ("city=Oslo", &["weather".to_owned()][..])
    );
}

#[test]
fn a_second_booking_inherits_nothing_but_another_service_can_carry_over() {
    let mut tracker = scripted();
    tracker
        .observe_turn(Turn::new("@restaurant; !book_table; name=^").after("name=Nell's"))
        .unwrap();
    tracker.finish("restaurant").unwrap();
    assert_eq!(tracker.state("restaurant").unwrap().intent(), None);

    let receipt = SystemTurn::new("name=Nell's").inform("restaurant", "name", "Nell's");
    tracker.observe_turn(Turn::new("!book_table; name=^").after(receipt)).unwrap();
    assert_eq!(values(&tracker, "restaurant"), "");
    tracker.observe_turn("@taxi; destination=^").unwrap();
    let source = &tracker.state("taxi").unwrap().value("destination").unwrap().source;
    assert_eq!(*source, Source::Carried { service: "restaurant".into(), slot: "name".into() });
}

#[test]
fn a_second_booking_can_accept_the_same_value_when_it_is_offered_again() {
    let mut tracker = scripted();
    tracker.observe_turn("@restaurant; !book_table; time=7 pm").unwrap();
    tracker.finish("restaurant").unwrap();
    tracker.observe_turn("!book_table").unwrap();
    tracker.observe_turn(Turn::new("time=^").after("time=7 pm")).unwrap();
    assert_eq!(values(&tracker, "restaurant"), "time=7 pm");
}
