//! Building schemas, and reading SGD's.

use sppd_dst::*;

use crate::support::{assert_fails, evening, folder};

fn service() -> Service {
    Service::new("vet", "").with_slot(Slot::text("pet", ""))
}

#[test]
fn an_sgd_schema_keeps_every_part() {
    let text = r#"[{"service_name": "Vet_1", "description": "A vet", "unknown": 1,
        "slots": [
            {"name": "pet", "description": "Its name", "is_categorical": false, "possible_values": ["Rex"]},
            {"name": "urgent", "is_categorical": true, "possible_values": ["True", "False"]},
            {"name": "fee", "description": null, "type": "money"}],
        "intents": [{"name": "Book", "is_transactional": true, "required_slots": ["pet"],
            "optional_slots": {"urgent": "False"}, "result_slots": ["pet", "fee"]}]}]"#;
    let expected = Service::new("Vet_1", "A vet")
        .with_slot(Slot::text("pet", "Its name"))
        .with_slot(Slot::choice("urgent", "", ["True", "False"]))
        .with_slot(Slot::text("fee", "").typed(ValueType::Money))
        .with_intent(
            Intent::new("Book", "")
                .transactional()
                .requires(["pet"])
                .defaults("urgent", "False")
                .returns(["pet", "fee"]),
        );
    let schema = Schema::from_json(text).unwrap();
    assert_eq!(*schema.services()[0], expected);
    assert_eq!(expected.slots[1].value_type, ValueType::Boolean);
    assert!(expected.is_settable("pet") && !expected.is_settable("fee"));
}

#[test]
fn faults_name_the_item_and_the_cause() {
    assert_fails(Schema::new([]), &["no service"]);
    assert_fails(Schema::new([service(), service()]), &["`vet` is there twice"]);
    assert_fails(Schema::new([service().with_slot(Slot::text(" ", ""))]), &["`vet`", "blank"]);
    assert_fails(
        Schema::new([service().with_slot(Slot::choice("kind", "", [""; 0]))]),
        &["vet.kind", "no possible values"],
    );
    assert_fails(Schema::new([service().with_intent(Intent::new("NONE", ""))]), &["vet.NONE"]);
    assert_fails(
        Schema::new([service().with_intent(Intent::new("book", "").requires(["day"]))]),
        &["vet.book", "`day`"],
    );
    assert_fails(
        Schema::from_json(r#"[{"service_name": "a", "slots": [{"name": 3}]}]"#),
        &["[0].slots[0].name", "line 1"],
    );
    assert_fails(Schema::from_json("[] []"), &["trailing"]);
}

#[test]
fn limits_hold_to_the_item() {
    let slots = |count: usize| {
        (1..count).fold(service(), |service, n| service.with_slot(Slot::text(n.to_string(), "")))
    };
    assert!(Schema::new([slots(Limit::Slots.max())]).is_ok());
    assert_fails(Schema::new([slots(Limit::Slots.max() + 1)]), &["too many slots: 257", "256"]);
    let members = service().with_slot(Slot::choice("n", "", 0..=Limit::Members.max()));
    assert_fails(Schema::new([members]), &["vet.n", "enum members"]);
    let services = (0..=Limit::Services.max()).map(|n| Service::new(n.to_string(), ""));
    assert_fails(Schema::new(services), &["too many services"]);
    assert_fails(Schema::new([Service::new("a", "é".repeat(9000))]), &["description"]);
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    let text = include_str!("../../examples/data/evening.json").replace('\n', "\r\n");
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = folder(&[("bom.json", &format!("\u{feff}{text}"))]);
    let path = |name| folder.path().join(name);
    std::fs::write(path("wide.json"), utf16).unwrap();
    std::fs::write(path("latin.json"), b"[{\"service_name\": \"caf\xe9\"}]").unwrap();
    for name in ["bom.json", "wide.json"] {
        assert_eq!(Schema::from_path(path(name)).unwrap().services(), evening().services());
    }
    assert_fails(Schema::from_path(path("latin.json")), &["latin.json", "UTF-8"]);
    assert_fails(Schema::from_path(path("absent.json")), &["absent.json"]);
}
