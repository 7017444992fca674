//! The checks that every schema passes, whatever its source.

use std::collections::HashSet;

use super::{NO_INTENT, Service};
use crate::{Error, Limit, Result, SchemaFault};

pub(super) fn schema(services: &[Service]) -> Result<()> {
    if services.is_empty() {
        return Err(Error::schema(".", SchemaFault::NoServices));
    }
    names(".", Limit::Services, services.iter().map(|s| &s.name))?;
    services.iter().try_for_each(service)
}

fn service(service: &Service) -> Result<()> {
    let at = &service.name;
    Limit::DescriptionBytes.check_item(at, service.description.len())?;
    let slots = names(at, Limit::Slots, service.slots.iter().map(|s| &s.name))?;
    names(at, Limit::Intents, service.intents.iter().map(|i| &i.name))?;
    for slot in &service.slots {
        let at = format!("{at}.{}", slot.name);
        Limit::DescriptionBytes.check_item(&at, slot.description.len())?;
        if let Some(members) = &slot.members
            && names(&at, Limit::Members, members.iter())?.is_empty()
        {
            return Err(Error::schema(at, SchemaFault::NoMembers));
        }
    }
    for intent in &service.intents {
        let at = format!("{at}.{}", intent.name);
        Limit::DescriptionBytes.check_item(&at, intent.description.len())?;
        if intent.name == NO_INTENT {
            return Err(Error::schema(at, SchemaFault::ReservedName));
        }
        let taken = intent.parameters.iter().map(|p| &p.slot);
        names(&at, Limit::Slots, taken.clone())?;
        if let Some(name) = taken.chain(&intent.results).find(|name| !slots.contains(name)) {
            return Err(Error::schema(at, SchemaFault::UnknownSlot(name.clone())));
        }
    }
    Ok(())
}

/// Checks that the names under one item are few enough, not blank, and distinct.
fn names<'a>(
    at: &str,
    limit: Limit,
    names: impl ExactSizeIterator<Item = &'a String>,
) -> Result<HashSet<&'a String>> {
    limit.check_item(at, names.len())?;
    let mut seen = HashSet::new();
    for name in names {
        Limit::NameBytes.check_item(at, name.len())?;
        if name.trim().is_empty() {
            return Err(Error::schema(at, SchemaFault::Blank));
        }
        if !seen.insert(name) {
            return Err(Error::schema(at, SchemaFault::Duplicate(name.clone())));
        }
    }
    Ok(seen)
}
