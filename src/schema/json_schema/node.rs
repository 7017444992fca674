//! One JSON Schema, with its references and combinations worked out.

use std::cell::Cell;
use std::collections::{BTreeMap, HashSet};

use serde_json::Value as Json;

use crate::{Limit, SchemaFault};

/// How many keywords, members and properties one import may visit. References can make a small
/// file stand for very many.
const VISITS: usize = 2_000_000;

/// Keywords that make what is valid depend on more than one slot's value.
const UNSUPPORTED: [&str; 8] = [
    "if",
    "dependencies",
    "not",
    "dependentSchemas",
    "dependentRequired",
    "patternProperties",
    "prefixItems",
    "$dynamicRef",
];

pub(super) fn untrackable<T>(cause: impl Into<String>) -> Result<T, SchemaFault> {
    Err(SchemaFault::Untrackable(cause.into()))
}

#[derive(Default)]
pub(super) struct Node<'a> {
    /// The outermost value of each plain keyword.
    keywords: BTreeMap<&'a str, &'a Json>,
    /// The allowed types other than null. Empty for any.
    pub types: Vec<&'a str>,
    pub is_nullable: bool,
    /// From `enum` and `const`, without null.
    pub members: Option<Vec<&'a Json>>,
    /// Each property's schemas, which all apply.
    pub properties: BTreeMap<&'a str, Vec<&'a Json>>,
    pub required: Vec<&'a str>,
}

impl<'a> Node<'a> {
    pub fn get(&self, keyword: &str) -> Option<&'a Json> {
        self.keywords.get(keyword).copied()
    }

    pub fn text(&self, keyword: &str) -> Option<&'a str> {
        self.get(keyword)?.as_str()
    }

    pub fn description(&self) -> Option<&'a str> {
        self.text("description").or(self.text("title"))
    }

    fn restrict(&mut self, members: Vec<&'a Json>) {
        self.is_nullable |= members.iter().any(|member| member.is_null());
        let before: Option<HashSet<&Json>> = self.members.take().map(HashSet::from_iter);
        let is_allowed = |member: &&Json| {
            !member.is_null() && before.as_ref().is_none_or(|b| b.contains(member))
        };
        self.members = Some(members.into_iter().filter(is_allowed).collect());
    }
}

pub(super) struct Document<'a> {
    pub root: &'a Json,
    pub visits: Cell<usize>,
}

impl<'a> Document<'a> {
    /// Works out schemas that all apply, `depth` levels down.
    pub fn node(&self, schemas: &[&'a Json], depth: usize) -> Result<Node<'a>, SchemaFault> {
        let mut node = Node::default();
        schemas.iter().try_for_each(|schema| self.merge(&mut node, schema, depth))?;
        Ok(node)
    }

    fn merge(
        &self,
        node: &mut Node<'a>,
        schema: &'a Json,
        depth: usize,
    ) -> Result<(), SchemaFault> {
        if depth > Limit::Nesting.max() {
            return Err(SchemaFault::TooLarge(Limit::Nesting, depth));
        }
        let size = |value: &Json| {
            value
                .as_array()
                .map(Vec::len)
                .or(value.as_object().map(serde_json::Map::len))
                .unwrap_or(0)
        };
        let parts: usize = ["enum", "properties", "required", "type"]
            .iter()
            .filter_map(|key| schema.get(key))
            .map(size)
            .sum();
        if self.visits.replace(self.visits.get() + 1 + size(schema) + parts) > VISITS {
            return untrackable(format!("its references expand to over {VISITS} parts"));
        }
        let keywords = match schema {
            Json::Object(keywords) => keywords,
            Json::Bool(true) => return Ok(()),
            Json::Bool(false) => return untrackable("it allows no value"),
            _ => return untrackable("its schema is not an object"),
        };
        for (keyword, value) in keywords {
            match (keyword.as_str(), value) {
                (keyword, _) if UNSUPPORTED.contains(&keyword) => {
                    return untrackable(format!("it uses `{keyword}`"));
                }
                ("type", _) => {
                    let names = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
                    node.is_nullable |= names.iter().any(|name| name == "null");
                    if node.types.is_empty() {
                        node.types = names
                            .iter()
                            .filter_map(Json::as_str)
                            .filter(|&name| name != "null")
                            .collect();
                    }
                }
                ("nullable", _) => node.is_nullable |= value == true,
                ("const", _) => node.restrict(vec![value]),
                ("enum", Json::Array(members)) if members.len() > Limit::Members.max() => {
                    return Err(SchemaFault::TooLarge(Limit::Members, members.len()));
                }
                ("enum", Json::Array(members)) => node.restrict(members.iter().collect()),
                ("required", Json::Array(names)) => {
                    node.required.extend(names.iter().filter_map(Json::as_str))
                }
                ("properties", Json::Object(properties)) => {
                    properties.iter().for_each(|(name, schema)| {
                        node.properties.entry(name).or_default().push(schema)
                    });
                }
                ("enum" | "required" | "properties", Json::Null)
                | ("allOf" | "anyOf" | "oneOf", Json::Array(_))
                | ("$ref", Json::String(_)) => {}
                ("enum" | "required" | "properties" | "allOf" | "anyOf" | "oneOf" | "$ref", _) => {
                    return untrackable(format!("its `{keyword}` is malformed"));
                }
                _ => {}
            }
            node.keywords.entry(keyword).or_insert(value);
        }
        let list = |keyword| keywords.get(keyword).and_then(Json::as_array);
        for part in list("allOf").into_iter().flatten() {
            self.merge(node, part, depth + 1)?;
        }
        for variants in [list("anyOf"), list("oneOf")].into_iter().flatten() {
            self.merge_variants(node, variants, depth + 1)?;
        }
        match keywords.get("$ref").and_then(Json::as_str) {
            Some(reference) => self.merge(node, self.target(reference)?, depth + 1),
            None => Ok(()),
        }
    }

    /// A slot can stand for one variant or null, or for variants that are all constants.
    fn merge_variants(
        &self,
        node: &mut Node<'a>,
        variants: &'a [Json],
        depth: usize,
    ) -> Result<(), SchemaFault> {
        let mut others = Vec::new();
        for variant in variants {
            let own = self.node(&[variant], depth)?;
            node.is_nullable |= own.is_nullable;
            let is_null = own.is_nullable
                && own.types.is_empty()
                && own.members.as_ref().is_none_or(Vec::is_empty)
                && own.properties.is_empty();
            others.extend((!is_null).then_some((variant, own.members)));
        }
        if let [(only, _)] = others[..] {
            return self.merge(node, only, depth);
        }
        match others.into_iter().map(|(_, members)| members).collect::<Option<Vec<_>>>() {
            Some(members) => node.restrict(members.concat()),
            None => return untrackable("it is a union of different shapes"),
        }
        Ok(())
    }

    fn target(&self, reference: &str) -> Result<&'a Json, SchemaFault> {
        let Some(fragment) = reference.strip_prefix('#') else {
            return untrackable(format!("`{reference}` is outside the document"));
        };
        match self.root.pointer(&percent_encoding::percent_decode_str(fragment).decode_utf8_lossy())
        {
            Some(target) => Ok(target),
            None => untrackable(format!("`{reference}` points at nothing")),
        }
    }
}
