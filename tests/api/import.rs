//! Tool definitions and JSON Schemas.

use serde_json::{Value as Json, json};
use sppd_dst::*;

use crate::support::assert_fails;

fn import(document: &Json) -> Result<Schema> {
    Schema::from_json(&document.to_string())
}

fn with_property(property: Json) -> Result<Slot> {
    let definitions = json!({ "Size": { "enum": ["s", "l"], "description": "Size" }, "a b": { "type": "boolean" } });
    let service = Service::from_json_schema(
        "tool",
        &json!({ "properties": { "p": property }, "$defs": definitions }),
    )?;
    Ok(service.slots[0].clone())
}

#[test]
fn every_vendor_s_form_gives_the_same_service() {
    let arguments = json!({ "type": "object", "properties": { "city": { "type": "string" } }, "required": ["city"] });
    let tool = |key: &str| json!({ "name": "forecast", "description": "The weather", key: arguments, "x-extra": 1 });
    let mut responses = tool("parameters");
    responses["type"] = json!("function");
    let expected = Service::new("forecast", "The weather")
        .with_slot(Slot::text("city", ""))
        .with_intent(Intent::new("forecast", "The weather").transactional().requires(["city"]));
    for document in [
        json!([{ "type": "function", "function": tool("parameters") }]),
        json!({ "model": "any", "tools": [responses] }),
        json!({ "functions": [tool("parameters")] }),
        json!([tool("input_schema")]),
        tool("input_schema"),
        json!({ "jsonrpc": "2.0", "id": 1, "result": { "tools": [tool("inputSchema")] } }),
    ] {
        assert_eq!(*import(&document).unwrap().services()[0], expected, "{document}");
    }
}

#[test]
fn a_tool_may_have_no_arguments_and_be_read_only() {
    let schema = import(&json!([
        { "name": "ping" },
        { "name": "list", "title": "List", "inputSchema": { "type": "object" }, "annotations": { "readOnlyHint": true } },
    ]));
    let schema = schema.unwrap();
    let list = schema.service("list").unwrap();
    assert!(schema.service("ping").unwrap().slots.is_empty());
    assert_eq!((list.description.as_str(), list.intents[0].is_transactional), ("List", false));
}

#[test]
fn types_formats_and_enums_carry_over() {
    for (property, value_type, members, is_list) in [
        (json!({ "type": ["integer", "null"] }), ValueType::Integer, None, false),
        (json!({ "type": "number", "nullable": true }), ValueType::Decimal, None, false),
        (json!({ "type": "string", "format": "date-time" }), ValueType::DateTime, None, false),
        (json!({ "description": "anything" }), ValueType::Text, None, false),
        (json!({ "$ref": "#/$defs/a%20b" }), ValueType::Boolean, Some("true false"), false),
        (json!({ "enum": ["1", "2", null] }), ValueType::Text, Some("1 2"), false),
        (json!({ "enum": [1, 2] }), ValueType::Integer, Some("1 2"), false),
        (
            json!({ "oneOf": [{ "const": "a" }, { "enum": ["b", "c"] }] }),
            ValueType::Text,
            Some("a b c"),
            false,
        ),
        (
            json!({ "anyOf": [{ "$ref": "#/$defs/Size" }, { "type": "null" }] }),
            ValueType::Text,
            Some("s l"),
            false,
        ),
        (
            json!({ "allOf": [{ "$ref": "#/$defs/Size" }, { "enum": ["l", "xl"] }] }),
            ValueType::Text,
            Some("l"),
            false,
        ),
        (json!({ "type": "array", "items": { "type": "string" } }), ValueType::Text, None, true),
        (
            json!({ "type": "array", "items": { "$ref": "#/$defs/Size" } }),
            ValueType::Text,
            Some("s l"),
            true,
        ),
    ] {
        let slot = with_property(property.clone()).unwrap();
        let found = slot.members.map(|members| members.join(" "));
        assert_eq!(
            (slot.value_type, found.as_deref(), slot.is_list),
            (value_type, members, is_list),
            "{property}"
        );
    }
    let described = with_property(json!({ "$ref": "#/$defs/Size", "description": "Cup" }));
    assert_eq!(described.unwrap().description, "Cup");
}

#[test]
fn what_cannot_be_tracked_is_named() {
    for (property, cause) in [
        (
            json!({ "type": "array", "items": { "type": "object", "properties": { "a": {} } } }),
            "array of objects",
        ),
        (json!({ "type": "array", "items": { "type": "array" } }), "array of arrays"),
        (json!({ "type": "object", "additionalProperties": { "type": "string" } }), "map"),
        (json!({ "type": "object" }), "map"),
        (json!({ "anyOf": [{ "type": "string" }, { "type": "boolean" }] }), "union"),
        (json!({ "type": ["string", "boolean"] }), "union"),
        (json!({ "enum": ["a", 1] }), "members"),
        (json!({ "type": "text" }), "`text`"),
        (json!({ "$ref": "#/$defs/Absent" }), "points at nothing"),
        (json!({ "$ref": "other.json" }), "outside the document"),
        (json!({ "$ref": "#" }), "nesting"),
        (json!({ "$ref": "#/properties/p" }), "nesting"),
        (json!({ "if": {}, "then": {} }), "`if`"),
        (json!(false), "no value"),
    ] {
        assert_fails(with_property(property), &["tool.p", cause]);
    }
    assert_fails(
        import(&json!([{ "type": "web_search", "name": "search" }])),
        &["`search`", "web_search"],
    );
    assert_fails(import(&json!([{ "description": "nameless" }])), &["[0]", "`name`"]);
    assert_fails(import(&json!({ "properties": {}, "required": ["day"] })), &["`day`"]);
}

#[test]
fn references_that_multiply_are_refused() {
    let mut definitions = json!({ "d0": { "type": "string" } });
    for level in 1..15 {
        definitions[format!("d{level}")] =
            json!({ "allOf": vec![json!({ "$ref": format!("#/$defs/d{}", level - 1) }); 9] });
    }
    let schema = json!({ "properties": { "p": { "$ref": "#/$defs/d14" } }, "$defs": definitions });
    assert_fails(import(&schema), &["form.p", "expand"]);
}
