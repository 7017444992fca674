//! Services, intents and slots: what a host app can do, in plain words.

mod intent;
mod json_schema;
mod service;
mod sgd;
mod slot;
mod tools;
mod validate;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

pub use intent::{Intent, Need, Parameter};
pub use service::Service;
pub(crate) use sgd::Scalar;
pub use slot::{Slot, ValueType};

use crate::{Error, ItemKind, Result, json};

/// How SGD files spell "no intent".
pub(crate) const NO_INTENT: &str = "NONE";
/// How SGD files spell "any value will do".
pub(crate) const DONTCARE: &str = "dontcare";

/// A checked set of services. Clones are cheap, and share what a model has encoded of it.
///
/// ```
/// use sppd_dst::{Intent, Schema, Service, Slot};
///
/// let taxi = Service::new("taxi", "Book a taxi")
///     .with_slot(Slot::text("destination", "Where the taxi should go"))
///     .with_slot(Slot::choice("car", "Kind of car", ["saloon", "van"]))
///     .with_intent(Intent::new("book", "Book a taxi").requires(["destination"]).accepts(["car"]));
/// let schema = Schema::new([taxi])?;
/// assert_eq!(schema.service("taxi")?.slots.len(), 2);
/// # Ok::<(), sppd_dst::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Schema {
    services: Arc<[Arc<Service>]>,
    positions: Arc<HashMap<String, usize>>,
}

impl Schema {
    /// Checks services and joins them in a schema.
    ///
    /// # Errors
    ///
    /// [`Error::Schema`] if a name is blank or repeated, an intent names a slot that is not
    /// there, or a [`Limit`](crate::Limit) is passed.
    pub fn new(services: impl IntoIterator<Item = Service>) -> Result<Self> {
        let services: Vec<Service> = services.into_iter().collect();
        validate::schema(&services)?;
        let names = services.iter().map(|service| service.name.clone());
        Ok(Self {
            positions: Arc::new(names.zip(0..).collect()),
            services: services.into_iter().map(Arc::new).collect(),
        })
    }

    /// Reads a schema in any of these forms, which it tells apart by their keys:
    ///
    /// - an SGD `schema.json`;
    /// - OpenAI or Anthropic tool definitions: one, an array, or a request with `tools`;
    /// - the result of MCP's `tools/list`, with or without its JSON-RPC envelope;
    /// - a JSON Schema of an object, as [`Service::from_json_schema`] reads it, named by its title.
    ///
    /// Each tool becomes a service with one intent, both under the tool's name.
    ///
    /// # Errors
    ///
    /// [`Error::Json`] for malformed text, and [`Error::Schema`] for what [`Schema::new`] refuses
    /// or what cannot be tracked. Nothing is dropped.
    pub fn from_json(text: &str) -> Result<Self> {
        let document: serde_json::Value = json::parse(text)?;
        let first = document.get(0).unwrap_or(&document);
        if !["service_name", "slots", "intents"].iter().any(|key| first.get(key).is_some()) {
            return Self::new(tools::services(&document)?);
        }
        // From the text again, so that an error has a line and a column.
        let services: Vec<sgd::SgdService> =
            if document.is_array() { json::parse(text)? } else { vec![json::parse(text)?] };
        Self::new(services.into_iter().map(Service::from))
    }

    /// Reads a file in any form that [`Schema::from_json`] takes.
    ///
    /// # Errors
    ///
    /// [`Error::File`], around the cause.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        json::read(path.as_ref(), Self::from_json)
    }

    /// The services, in the order given. A backend may use the `Arc` as the key of a cache.
    pub fn services(&self) -> &[Arc<Service>] {
        &self.services
    }

    /// Finds a service by name.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`] if there is none.
    pub fn service(&self, name: &str) -> Result<&Arc<Service>> {
        match self.positions.get(name) {
            Some(&position) => Ok(&self.services[position]),
            None => Err(Error::Unknown { kind: ItemKind::Service, name: name.to_owned() }),
        }
    }
}
