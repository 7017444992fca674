//! From the JSON Schema of an object to a service.

mod node;

use serde_json::Value as Json;

use super::intent::Fixed;
use super::{Intent, Need, Parameter, Service, Slot, ValueType};
use crate::{Error, Limit, Result, SchemaFault};
use node::{Document, Node, untrackable};

impl Service {
    /// Makes a service with one intent, both called `name`, from the JSON Schema of an object.
    ///
    /// Each property becomes a slot. Those of nested objects are named by their path, as in
    /// `address.city`. `docs/schemas.md` lists what each keyword becomes.
    ///
    /// ```
    /// use sppd_dst::Service;
    ///
    /// /// Book a table
    /// #[derive(schemars::JsonSchema)]
    /// struct Booking {
    ///     /// How many people are coming
    ///     guests: u8,
    ///     outside: Option<bool>,
    /// }
    ///
    /// let service = Service::from_json_schema("book", schemars::schema_for!(Booking).as_value())?;
    /// assert_eq!(service.slot("guests")?.description, "How many people are coming");
    /// # Ok::<(), sppd_dst::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Schema`], naming the first property that no slot can stand for: a map, an array of
    /// objects, a union of different shapes, or a type that contains itself.
    pub fn from_json_schema(name: &str, schema: &Json) -> Result<Self> {
        let document = Document { root: schema, visits: 0.into() };
        let root = document.node(&[schema], 0).map_err(|cause| Error::schema(name, cause))?;
        let description = root.description().unwrap_or_default();
        let intent = Intent::new(name, description).transactional();
        let mut import =
            Import { document: &document, service: Self::new(name, description), intent };
        let top =
            Place { path: Vec::new(), within: 0, default: root.get("default"), context: None };
        if root.types.iter().any(|&kind| kind != "object") || root.members.is_some() {
            return import.at(&top, untrackable("it does not describe an object"));
        }
        import.object(&root, &top)?;
        Ok(import.service.with_intent(import.intent))
    }
}

/// Where in the arguments a schema applies.
struct Place<'a> {
    path: Vec<String>,
    /// As [`Parameter::within`].
    within: usize,
    default: Option<&'a Json>,
    /// The description of the nested object that it is in.
    context: Option<&'a str>,
}

struct Import<'a> {
    document: &'a Document<'a>,
    service: Service,
    intent: Intent,
}

impl<'a> Import<'a> {
    /// Names the item that a fault is about.
    fn at<T>(&self, place: &Place<'_>, result: Result<T, SchemaFault>) -> Result<T> {
        result.map_err(|cause| {
            Error::schema(
                [std::slice::from_ref(&self.service.name), &place.path].concat().join("."),
                cause,
            )
        })
    }

    fn object(&mut self, node: &Node<'a>, place: &Place<'a>) -> Result<()> {
        let is_map = node
            .get("additionalProperties")
            .and_then(Json::as_object)
            .is_some_and(|schema| !schema.is_empty());
        if is_map || node.properties.is_empty() && !place.path.is_empty() {
            return self.at(place, untrackable("it is a map, whose keys are not known"));
        }
        if let Some(name) = node.required.iter().find(|name| !node.properties.contains_key(*name)) {
            return self.at(place, Err(SchemaFault::UnknownSlot((*name).to_owned())));
        }
        // Required properties first and in their order, which is the order to ask for them in.
        let mut properties: Vec<_> = node.properties.iter().collect();
        self.at(place, Limit::Slots.check_schema(properties.len()))?;
        properties.sort_by_key(|(name, _)| {
            node.required.iter().position(|other| other == *name).unwrap_or(usize::MAX)
        });
        for (&name, schemas) in properties {
            let path = [&place.path[..], &[name.to_owned()]].concat();
            let mut inner = Place {
                path,
                default: place.default.and_then(|object| object.get(name)),
                ..*place
            };
            let property = self.at(&inner, self.document.node(schemas, inner.path.len()))?;
            inner.default =
                inner.default.or(property.get("default")).filter(|default| !default.is_null());
            self.property(&property, inner, node.required.contains(&name))?;
        }
        Ok(())
    }

    fn property(&mut self, node: &Node<'a>, mut place: Place<'a>, is_listed: bool) -> Result<()> {
        // OpenAI's strict mode lists every property, and makes the optional ones nullable.
        let is_required = is_listed && !node.is_nullable;
        let mut fix = |value| {
            self.intent.fixed.push(Fixed { path: place.path.clone(), value, within: place.within })
        };
        if let Some(constant) = node.get("const").filter(|_| is_required) {
            fix(constant.clone());
            return Ok(());
        }
        if node.types == ["object"] || !node.properties.is_empty() {
            if is_required || place.default.is_some() {
                fix(Json::Object(serde_json::Map::new()));
            } else {
                is_listed.then(|| fix(Json::Null));
                place.within = place.path.len();
            }
            place.context = node.text("description");
            return self.object(node, &place);
        }
        let slot = self.at(&place, self.slot(node, &place))?;
        let default = place.default.cloned().or((is_listed && !is_required).then_some(Json::Null));
        let need = if is_required && default.is_none() { Need::Required } else { Need::Optional };
        self.intent.parameters.push(Parameter {
            slot: slot.name.clone(),
            need,
            default,
            within: place.within,
        });
        self.service.slots.push(slot);
        self.at(&place, Limit::Slots.check_schema(self.service.slots.len()))
    }

    fn slot(&self, node: &Node<'a>, place: &Place<'a>) -> Result<Slot, SchemaFault> {
        let items;
        let is_list = node.types == ["array"];
        let scalar = if is_list {
            items = self.document.node(node.get("items").as_slice(), place.path.len())?;
            &items
        } else {
            node
        };
        let description: Vec<&str> =
            node.description().or(scalar.description()).into_iter().chain(place.context).collect();
        let (name, description) = (place.path.join("."), description.join(". "));
        let spelled =
            |member: &&Json| member.as_str().map_or_else(|| member.to_string(), str::to_owned);
        let slot = match (&scalar.members, value_type(scalar)?) {
            (Some(members), value_type) => {
                Slot::choice(name, description, members.iter().map(spelled)).typed(value_type)
            }
            (None, ValueType::Boolean) => Slot::boolean(name, description),
            (None, value_type) => Slot::text(name, description).typed(value_type),
        };
        let bound = |keyword| scalar.get(keyword).and_then(Json::as_f64);
        let low = bound("exclusiveMinimum").map(f64::next_up).into_iter().chain(bound("minimum"));
        let high =
            bound("exclusiveMaximum").map(f64::next_down).into_iter().chain(bound("maximum"));
        let range = low.fold(f64::NEG_INFINITY, f64::max)..=high.fold(f64::INFINITY, f64::min);
        let count =
            |keyword, or| node.get(keyword).and_then(Json::as_u64).map_or(or, |n| n as usize);
        let item_count = count("minItems", 0)..=count("maxItems", usize::MAX);
        Ok(Slot {
            is_list,
            range,
            item_count,
            path: place.path.clone(),
            format: scalar.text("format").map(str::to_owned),
            ..slot
        })
    }
}

fn value_type(node: &Node<'_>) -> Result<ValueType, SchemaFault> {
    if let Some(members) = &node.members {
        let all = |is: fn(&Json) -> bool| members.iter().copied().all(is);
        let kinds = [
            (all(Json::is_string), ValueType::Text),
            (all(Json::is_boolean), ValueType::Boolean),
            (all(Json::is_i64), ValueType::Integer),
            (all(Json::is_number), ValueType::Decimal),
        ];
        let kind = kinds.into_iter().find(|&(is_all, _)| is_all);
        return kind.map_or_else(
            || untrackable("its members are not all strings, numbers or booleans"),
            |(_, kind)| Ok(kind),
        );
    }
    Ok(match node.types[..] {
        _ if !node.properties.is_empty() => return untrackable("it is an array of objects"),
        [] | ["string"] => match node.text("format") {
            Some("date") => ValueType::Date,
            Some("time" | "partial-time") => ValueType::Time,
            Some("date-time" | "partial-date-time" | "zoned-date-time") => ValueType::DateTime,
            Some("duration") => ValueType::Duration,
            _ => ValueType::Text,
        },
        ["integer"] => ValueType::Integer,
        ["number"] | ["integer", "number"] | ["number", "integer"] => ValueType::Decimal,
        ["boolean"] => ValueType::Boolean,
        [kind @ ("object" | "array")] => return untrackable(format!("it is an array of {kind}s")),
        [kind] => return untrackable(format!("`{kind}` is no JSON Schema type")),
        _ => return untrackable("it is a union of different types"),
    })
}
