//! Which services to read a turn for, and which of them it concerns.

use std::collections::HashSet;
use std::sync::Arc;

use crate::{DialogueState, Error, Evidence, NluBackend, Result, Schema, Scope, Service, Turn};

/// The most services that a turn is read for, where the backend can rank them.
const MOST_READ: usize = 3;
/// How many of them are read at first. The rest are read unless the service under way goes on.
const FIRST_READ: usize = 2;
/// A reply of up to this many words is ranked together with the system's text.
const SHORT_REPLY: usize = 4;
/// The relevance that the main service needs. It is low because a lost value is costly.
const MAIN: f32 = 0.05;
/// The relevance that it needs if the turn touches none of its slots. Small talk would otherwise
/// start or end an intent.
const BARE: f32 = 0.3;
/// The relevance that a second service needs. It is high because a wrong one fills slots that the
/// user never meant.
const SECOND: f32 = 0.8;
/// The probability above which a thing is likely.
const LIKELY: f32 = 0.5;

/// The services to read a turn for, in order.
pub(super) struct Shortlist {
    pub first: Vec<Arc<Service>>,
    pub reserve: Vec<Arc<Service>>,
    /// Whether the very first is the service under way.
    leads_with_current: bool,
}

pub(super) fn shortlist(
    backend: &dyn NluBackend,
    schema: &Schema,
    state: &DialogueState,
    turn: &Turn,
) -> Result<Shortlist> {
    let mut services: Vec<&Arc<Service>> = match &turn.scope {
        Scope::Any => schema.services().iter().collect(),
        Scope::Among(names) | Scope::Pinned(names) => {
            let mut seen = HashSet::new();
            let distinct = names.iter().filter(|name| seen.insert(*name));
            distinct.map(|name| schema.service(name)).collect::<Result<_>>()?
        }
    };
    let (mut first, mut leads_with_current) = (services.len(), false);
    if services.len() > MOST_READ
        && !matches!(turn.scope, Scope::Pinned(_))
        && let Some(scores) = backend.rank(&query(turn), &services)?
    {
        if scores.len() != services.len() {
            return Err(Error::backend("`rank` did not return one score for each service"));
        }
        // A reply such as "yes" resembles no service, so the one under way is always read.
        let asked = turn.system.acts.iter().rev().map(|act| &act.service);
        let current =
            asked.chain(state.focus()).find(|name| services.iter().any(|s| s.name == **name));
        let mut ranked: Vec<_> = services.into_iter().zip(scores).collect();
        let is_current = |service: &Service| Some(&service.name) == current;
        ranked.sort_by(|a, b| is_current(b.0).cmp(&is_current(a.0)).then(b.1.total_cmp(&a.1)));
        services = ranked.into_iter().take(MOST_READ).map(|(service, _)| service).collect();
        (first, leads_with_current) = (FIRST_READ, current.is_some());
    }
    let mut all: Vec<Arc<Service>> = services.into_iter().cloned().collect();
    Ok(Shortlist { reserve: all.split_off(first), first: all, leads_with_current })
}

/// What a turn is ranked by. After "Shall I order a taxi too?", a "yes" is about taxis.
fn query(turn: &Turn) -> String {
    if turn.system.acts.is_empty() && turn.text.split_whitespace().nth(SHORT_REPLY).is_none() {
        return format!("{} {}", turn.system.text, turn.text).trim().to_owned();
    }
    turn.text.clone()
}

/// Whether the services read so far make the reserve needless.
pub(super) fn is_settled(shortlist: &Shortlist, evidence: &[Evidence]) -> bool {
    shortlist.leads_with_current
        && evidence.first().is_some_and(|current| current.relevance > LIKELY)
}

/// The positions of the services that a turn concerns, the main one first, and the probability
/// that they are the right ones.
pub(super) fn choose(scope: &Scope, evidence: &[Evidence]) -> (Vec<usize>, f32) {
    let mut order: Vec<usize> = (0..evidence.len()).collect();
    if matches!(scope, Scope::Pinned(_)) {
        return (order, 1.0);
    }
    let relevance = |i: usize| evidence[i].relevance;
    order.retain(|&i| relevance(i) > BARE || touches_a_slot(&evidence[i]));
    order.sort_by(|&a, &b| relevance(b).total_cmp(&relevance(a)));
    let passing = order.into_iter().zip([MAIN, SECOND]).filter(|&(i, bar)| relevance(i) > bar);
    let chosen: Vec<usize> = passing.map(|(i, _)| i).collect();
    let agreement = |i| if chosen.contains(&i) { relevance(i) } else { 1.0 - relevance(i) };
    let confidence = (0..evidence.len()).map(agreement).product();
    (chosen, confidence)
}

fn touches_a_slot(evidence: &Evidence) -> bool {
    evidence.slots.iter().any(|slot| slot.status.unchanged < LIKELY || slot.requested > LIKELY)
}
