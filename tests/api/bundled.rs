//! Dialogues in English, through the bundled model.

use sppd_dst::*;

use crate::properties::{assert_sourced, random_text, seeds};
use crate::support::{ODD_TEXTS, evening, model, now, repository, values};

fn tracker() -> Tracker {
    Tracker::new(model(), evening())
}

fn single(service: Service) -> Tracker {
    Tracker::new(model(), Schema::new([service]).unwrap())
}

#[test]
fn a_dialogue_is_routed_across_services_and_carries_values_over() {
    let mut tracker = tracker();
    tracker.observe_turn("I'm looking for a Portuguese restaurant in Bristol").unwrap();
    assert_eq!(tracker.state("restaurant").unwrap().intent(), Some("find_restaurant"));
    let offer = SystemTurn::new("How about Casa Lume?").offer("restaurant", "name", "Casa Lume");
    tracker.observe_turn(Turn::new("What's their phone number?").after(offer)).unwrap();
    assert_eq!(tracker.state("restaurant").unwrap().requested(), ["phone"]);
    let phone = SystemTurn::default().inform("restaurant", "phone", "555 0100");
    tracker
        .observe_turn(Turn::new("Sounds good. Book a table for three on Friday").after(phone))
        .unwrap();
    assert_eq!(
        values(&tracker, "restaurant"),
        "city=Bristol; cuisine=Portuguese; date=Friday; guests=3; name=Casa Lume"
    );
    tracker.observe_turn("What will the weather be like there on that day?").unwrap();
    assert_eq!(values(&tracker, "weather"), "city=Bristol; date=Friday");
}

#[test]
fn an_offer_in_plain_text_is_accepted_at_once_or_later() {
    let mut tracker = tracker();
    tracker.observe_turn("I'd like to book a table for two").unwrap();
    let offer = "Shall I book Luigi's for 7 pm?";
    let mut later = tracker.clone();
    tracker.observe_turn(Turn::new("Yes").after(offer)).unwrap();
    assert_eq!(values(&tracker, "restaurant"), "guests=2; name=Luigi's; time=7 pm");

    later.observe_turn(Turn::new("What's their phone number?").after(offer)).unwrap();
    assert_eq!(values(&later, "restaurant"), "guests=2");
    later.observe_turn(Turn::new("Great, yes, book it").after("It's 555 0100.")).unwrap();
    assert_eq!(values(&later, "restaurant"), "guests=2; name=Luigi's; time=7 pm");
}

#[test]
fn the_user_can_correct_waive_and_take_back_and_small_talk_changes_nothing() {
    let mut tracker = tracker();
    tracker.observe_turn("Book a table at The Kiln for four at 6 pm").unwrap();
    tracker.observe_turn("Sorry, make that five people").unwrap();
    tracker
        .observe_turn(
            Turn::new("Any day is fine")
                .after(SystemTurn::new("Which day?").request("restaurant", "date")),
        )
        .unwrap();
    tracker.observe_turn("Actually, forget the time").unwrap();
    assert_eq!(tracker.observe_turn("You have been very helpful").unwrap().changes(), []);
    let greeting = Turn::new("How are you today?");
    assert_eq!(tracker.observe_turn(greeting.clone()).unwrap().changes(), []);
    assert_eq!(tracker.observe_turn(greeting.pinned(["restaurant"])).unwrap().changes(), []);
    assert_eq!(values(&tracker, "restaurant"), "date=dontcare; guests=5; name=The Kiln");
    assert_eq!(tracker.state("restaurant").unwrap().intent(), Some("book_table"));
}

#[test]
fn a_second_booking_inherits_nothing() {
    let mut tracker = tracker();
    tracker.observe_turn("Book a table at The Kiln for four at 6 pm").unwrap();
    tracker.finish("restaurant").unwrap();
    tracker
        .observe_turn(
            Turn::new("Now book another table, for Sunday")
                .after("You're booked at The Kiln for 6 pm."),
        )
        .unwrap();
    assert_eq!(values(&tracker, "restaurant"), "date=Sunday");
}

#[test]
fn tool_definitions_become_calls() {
    let mut tracker =
        Tracker::new(model(), Schema::from_path(repository("examples/data/tools.json")).unwrap());
    tracker
        .observe_turn("I need a meeting room tomorrow for twelve people, with a projector")
        .unwrap();
    assert_eq!(
        tracker.call("book_meeting_room", &now()).unwrap().unwrap().missing(),
        ["start_time"]
    );
    tracker.observe_turn(Turn::new("2:30 pm").after("When does it start?")).unwrap();
    let expected = serde_json::json!({ "date": "2030-05-02", "start_time": "14:30:00", "attendees": 12, "projector": true });
    assert_eq!(
        tracker.call("book_meeting_room", &now()).unwrap().unwrap().arguments().unwrap(),
        &expected
    );
    tracker
        .observe_turn("Also register a visitor, Zoë Adeyemi, z.adeyemi+work@example.org")
        .unwrap();
    assert_eq!(
        values(&tracker, "register_visitor"),
        "email=z.adeyemi+work@example.org; visitor_name=Zoë Adeyemi"
    );
}

#[test]
fn lists_grow_and_shrink() {
    let mut tracker = single(
        Service::new("salad_bar", "Build a salad")
            .with_slot(
                Slot::choice(
                    "toppings",
                    "Toppings on the salad",
                    ["olives", "feta", "walnuts", "tuna"],
                )
                .list(),
            )
            .with_slot(Slot::text("diners", "Names of the people eating").list())
            .with_intent(
                Intent::new("build_salad", "Build a salad").accepts(["toppings", "diners"]),
            ),
    );
    tracker.observe_turn("A salad with olives and feta for Maria and Tom").unwrap();
    assert_eq!(values(&tracker, "salad_bar"), "diners=Maria, Tom; toppings=olives, feta");
    tracker.observe_turn("Add walnuts too").unwrap();
    assert_eq!(tracker.observe_turn("I love olives").unwrap().changes(), []);
    for removal in ["Take the olives off", "Remove the olives", "No olives after all"] {
        let mut tracker = tracker.clone();
        tracker.observe_turn(removal).unwrap();
        let left = "diners=Maria, Tom; toppings=feta, walnuts";
        assert_eq!(values(&tracker, "salad_bar"), left, "{removal}");
    }
}

#[test]
fn a_value_at_the_end_of_two_thousand_words_is_found() {
    let story = "It has been such a long and busy stretch at work that I have hardly had a moment to think. ";
    let text = format!("{}Anyway, I need a taxi to 48 Harbour Road.", story.repeat(100));
    let mut tracker = tracker();
    tracker.observe_turn(&text).unwrap();
    assert_eq!(values(&tracker, "taxi"), "destination=48 Harbour Road");
}

#[test]
fn the_end_of_a_long_description_is_read() {
    let preamble =
        "This field is kept with the record and shown to staff when they open it. ".repeat(12);
    let slot = |name, fact| Slot::text(name, format!("{preamble}It holds the {fact} of the dog."));
    for [breed, colour] in [["f1", "f2"], ["f2", "f1"]] {
        let mut tracker = single(
            Service::new("pets", "Register a pet")
                .with_slot(slot(breed, "breed"))
                .with_slot(slot(colour, "colour"))
                .with_intent(Intent::new("register", "Register a pet").requires(["f1", "f2"])),
        );
        tracker.observe_turn("Register a dog of breed beagle").unwrap();
        assert_eq!(values(&tracker, "pets"), format!("{breed}=beagle"));
    }
}

#[test]
fn an_enum_of_three_hundred_works() {
    let colours =
        ["red", "blue", "green", "black", "white", "golden", "silver", "grey", "pink", "brown"];
    let birds = "heron finch owl eagle swan duck crow robin wren hawk gull dove lark raven swift kite stork crane \
        parrot falcon goose pigeon sparrow magpie thrush tern plover quail ibis jay";
    let members = colours
        .iter()
        .flat_map(|colour| birds.split_whitespace().map(move |bird| format!("{colour} {bird}")));
    let tracker = single(
        Service::new("bird_log", "Record bird sightings")
            .with_slot(Slot::choice("species", "The bird that was seen", members))
            .with_intent(Intent::new("log_sighting", "Record a sighting").requires(["species"])),
    );
    for (words, bird) in [("Log a sighting of a", "pink ibis"), ("I saw a", "golden eagle")] {
        let mut tracker = tracker.new_dialogue();
        tracker.observe_turn(format!("{words} {bird}")).unwrap();
        assert_eq!(values(&tracker, "bird_log"), format!("species={bird}"));
    }
}

#[test]
fn a_service_of_sixty_slots_works() {
    let parts = "door window roof floor wall fence gate stair porch shed desk shelf table chair bench bed sink bath mirror lamp";
    let traits = parts.split(' ').flat_map(|part| {
        ["colour", "width", "material"]
            .map(|what| (format!("{part}_{what}"), format!("The {what} of the {part}")))
    });
    let slots: Vec<Slot> =
        traits.map(|(name, description)| Slot::text(name, description)).collect();
    let intent =
        Intent::new("specify", "Specify the house").accepts(slots.iter().map(|slot| &slot.name));
    let mut tracker = single(
        slots
            .into_iter()
            .fold(Service::new("house", "Specify a house"), Service::with_slot)
            .with_intent(intent),
    );
    tracker.observe_turn("Set the colour of the door to dark green").unwrap();
    tracker.observe_turn("The lamp material should be brass").unwrap();
    assert_eq!(values(&tracker, "house"), "door_colour=dark green; lamp_material=brass");
}

#[test]
fn a_turn_finds_its_service_among_a_hundred() {
    let things = "invoice contract report badge locker laptop permit ticket voucher account payslip licence quote survey poster recipe playlist photo";
    let actions = ["create", "delete", "print", "archive", "share", "rename"];
    let others = things.split(' ').flat_map(|thing| {
        actions.map(|action| (format!("{action}_{thing}"), format!("{action} a {thing}")))
    });
    let others = others
        .take(97)
        .map(|(name, about)| Service::new(&name, &about).with_intent(Intent::new(name, about)));
    let evening = evening();
    let schema =
        Schema::new(others.chain(evening.services().iter().map(|service| Service::clone(service))))
            .unwrap();
    let mut tracker = Tracker::new(model(), schema);
    tracker.observe_turn("Is it going to rain in Leeds?").unwrap();
    tracker.observe_turn("Get me a cab to the station").unwrap();
    tracker.observe_turn(Turn::new("three").after("How many passengers?")).unwrap();
    assert_eq!(values(&tracker, "weather"), "city=Leeds");
    assert_eq!(tracker.state("taxi").unwrap().text("riders"), Some("3"));
    assert_eq!(
        tracker.observe_turn("print my payslip").unwrap().services()[0].service,
        "print_payslip"
    );
}

#[test]
fn a_typed_separator_and_other_scripts_are_text() {
    let ask = SystemTurn::new("What is the restaurant called?").request("restaurant", "name");
    for name in ["Bar [SEP] None", "Café 東京", "Ресторан Волга"] {
        let mut tracker = tracker();
        tracker.observe_turn("I'd like to book a table").unwrap();
        tracker.observe_turn(Turn::new(format!("It's called {name}.")).after(ask.clone())).unwrap();
        assert_eq!(tracker.state("restaurant").unwrap().text("name"), Some(name));
    }
}

#[test]
fn every_value_is_where_its_source_says() {
    let odd = ODD_TEXTS.iter().enumerate().map(|(n, text)| Slot::text(format!("{text}{n}"), *text));
    let odd = odd.fold(Service::new("\u{200b}", ""), Service::with_slot).with_slot(Slot::choice(
        "\0",
        "",
        ["\0", "🙂"],
    ));
    let evening = evening();
    let schema = Schema::new(
        evening.services().iter().map(|s| Service::clone(s)).chain([odd, Service::new("bare", "")]),
    )
    .unwrap();
    for mut rng in seeds(12) {
        let (mut tracker, mut turns) = (Tracker::new(model(), schema.clone()), Vec::new());
        for service in schema.services() {
            let mut text = || random_text(&mut rng, "to in at taxi Åre 7pm yes");
            let system =
                SystemTurn::new(text()).offer_any("taxi", "destination", &[&text(), &text()]);
            turns.push(
                Turn::new(text())
                    .after(if turns.len() % 2 == 0 { system } else { text().into() })
                    .pinned([&service.name]),
            );
            let update = tracker.observe_turn(turns[turns.len() - 1].clone()).unwrap();
            assert_sourced(&tracker, &turns, &update);
        }
    }
}

#[test]
fn what_is_shared_can_cross_threads() {
    fn shared<T: Send + Sync + Clone + 'static>(value: T) -> T {
        std::thread::spawn(move || value).join().unwrap()
    }
    let mut tracker = shared(Tracker::new(shared(model()), shared(evening())));
    assert_eq!(shared(tracker.observe_turn("weather in Oslo").unwrap()).changes().len(), 1);
}
