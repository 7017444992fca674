//! Tool definitions of OpenAI, Anthropic and MCP.

use serde_json::Value as Json;

use super::Service;
use crate::{Error, Limit, Result, SchemaFault};

/// Where OpenAI, Anthropic and MCP keep a tool's arguments.
const ARGUMENT_KEYS: [&str; 3] = ["parameters", "input_schema", "inputSchema"];

pub(super) fn services(document: &Json) -> Result<Vec<Service>> {
    let list = ["/result/tools", "/tools", "/functions", ""]
        .iter()
        .find_map(|at| document.pointer(at)?.as_array());
    let tools = list.map_or(std::slice::from_ref(document), Vec::as_slice);
    Limit::Services.check_item(".", tools.len())?;
    tools.iter().enumerate().map(|(position, tool)| service(tool, position)).collect()
}

fn service(entry: &Json, position: usize) -> Result<Service> {
    let tool = entry.get("function").unwrap_or(entry);
    let text = |key| tool.get(key).and_then(Json::as_str);
    let arguments =
        ARGUMENT_KEYS.iter().find_map(|key| tool.get(key)).filter(|schema| !schema.is_null());
    let is_bare_schema =
        ["properties", "$schema", "$ref", "allOf"].iter().any(|key| tool.get(key).is_some());
    if arguments.is_none() && is_bare_schema {
        return Service::from_json_schema(text("title").or(text("name")).unwrap_or("form"), tool);
    }
    let item = text("name").map_or_else(|| format!("[{position}]"), str::to_owned);
    let untrackable = |cause: String| Err(Error::schema(&item, SchemaFault::Untrackable(cause)));
    match (text("type"), arguments) {
        (None | Some("function"), _) | (Some("custom"), Some(_)) => {}
        (Some(kind), _) => {
            return untrackable(format!("a tool of type `{kind}` declares no arguments"));
        }
    }
    if text("name").is_none() {
        return untrackable(
            "it has no `name` as a tool has, no `service_name` and no `properties`".into(),
        );
    }
    let mut service = Service::from_json_schema(&item, arguments.unwrap_or(&Json::Bool(true)))?;
    if let Some(description) = text("description").or(text("title")) {
        service.description = description.to_owned();
    }
    for intent in &mut service.intents {
        intent.description.clone_from(&service.description);
        intent.is_transactional =
            tool.pointer("/annotations/readOnlyHint") != Some(&Json::Bool(true));
    }
    Ok(service)
}
