//! The active intent as a call.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};
use sppd_dst::*;

use crate::support::{Notation, assert_fails, now, scripted};

fn call(schema: &Json, said: &str) -> Call {
    let schema = Schema::new([Service::from_json_schema("tool", schema).unwrap()]).unwrap();
    let mut tracker = Tracker::new(Notation, schema);
    tracker.observe_turn(format!("@tool; !tool; {said}")).unwrap();
    tracker.call("tool", &now()).unwrap().unwrap()
}

#[test]
fn a_call_is_ready_once_nothing_is_missing_or_ambiguous() {
    let mut tracker = scripted();
    assert_eq!(tracker.call("restaurant", &now()).unwrap(), None);
    let mut after = |text| {
        tracker.observe_turn(text).unwrap();
        tracker.call("restaurant", &now()).unwrap().unwrap()
    };
    let call = after("@restaurant; !book_table; time=7; city=Bath; guests=*");
    assert_eq!(
        (call.missing().join(" "), call.unresolved().join(" ")),
        ("name guests".into(), "time".into())
    );
    assert_fails(call.arguments(), &["`name` is missing", "`time` is unresolved"]);
    let call = after("name=Nell's; time=7 pm; guests=2; outdoors=*");
    let expected = json!({ "name": "Nell's", "time": "19:00:00", "guests": 2, "date": "2030-05-01", "outdoors": false });
    assert_eq!((call.is_ready(), call.arguments().unwrap()), (true, &expected));
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Finish {
    /// Not shiny
    Matt,
    Gloss,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
struct Address {
    street: String,
    floor: Option<i32>,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
struct Extras {
    note: Option<String>,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
struct Order {
    tins: u8,
    finishes: Vec<Finish>,
    #[serde(default)]
    urgent: bool,
    address: Option<Address>,
    extras: Extras,
}

#[test]
fn a_schemars_type_makes_the_round_trip() {
    let schema = schemars::schema_for!(Order).to_value();
    let said = "tins=a dozen; finishes=matt; finishes=gloss";
    let mut expected = Order {
        tins: 12,
        finishes: vec![Finish::Matt, Finish::Gloss],
        urgent: false,
        address: None,
        extras: Extras { note: None },
    };
    assert_eq!(call(&schema, said).parse::<Order>().unwrap(), expected);

    assert_eq!(call(&schema, &format!("{said}; address.floor=2")).missing(), ["address.street"]);
    expected.address = Some(Address { street: "Mill Lane".into(), floor: None });
    assert_eq!(
        call(&schema, &format!("{said}; address.street=Mill Lane")).parse::<Order>().unwrap(),
        expected
    );

    assert_eq!(call(&schema, "tins=300; finishes=matt").unresolved(), ["tins"]);
    assert_fails(call(&schema, said).parse::<Address>(), &["street"]);
}

#[test]
fn strict_mode_s_nullable_arguments_are_optional_and_null() {
    let schema = json!({
        "properties": { "unit": { "type": ["string", "null"] }, "v": { "const": 2 }, "page": { "properties": { "size": { "type": "integer" } }, "default": { "size": 10 } } },
        "required": ["unit", "v"],
    });
    assert_eq!(
        call(&schema, "").arguments().unwrap(),
        &json!({ "unit": null, "v": 2, "page": { "size": 10 } })
    );
}

#[test]
fn times_are_written_in_their_format() {
    for (format, said, expected) in [
        ("time", "7 pm", "19:00:00+02:00"),
        ("date-time", "tomorrow 7 pm", "2030-05-02T19:00:00+02:00"),
        ("partial-date-time", "tomorrow 7 pm", "2030-05-02T19:00:00"),
        ("duration", "an hour", "PT1H"),
    ] {
        let schema = json!({ "properties": { "at": { "type": "string", "format": format } } });
        assert_eq!(call(&schema, &format!("at={said}")).arguments().unwrap()["at"], expected);
    }
}

#[test]
fn a_list_needs_its_number_of_items() {
    let schema =
        json!({ "properties": { "pair": { "type": "array", "minItems": 2, "maxItems": 2 } } });
    assert_eq!(call(&schema, "pair=a").unresolved(), ["pair"]);
    assert_eq!(
        call(&schema, "pair=a; pair=b").arguments().unwrap(),
        &json!({ "pair": ["a", "b"] })
    );
}
