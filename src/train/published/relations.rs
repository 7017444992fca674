//! Training pairs for SPPD's relation model: the carryovers in the data, closed under symmetry
//! and transitivity.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::corpus::labels::Label;
use crate::corpus::{Corpus, labels};
use crate::{Result, Slot};

/// A pair counts if it is seen at least this share as often as the commonest.
const RAREST: f32 = 0.01;

/// A position among all the slots of a corpus's schema.
type SlotId = usize;

/// How often a slot was carried over while another held a value, and how often that was the value.
#[derive(Default)]
struct Tally {
    chances: usize,
    matches: usize,
}

struct Member {
    slot: Slot,
    service: usize,
    /// Related slots share it.
    class: SlotId,
}

/// The slots of one corpus.
struct Classes {
    slots: Vec<Member>,
    /// Those that are related to any other.
    linked: Vec<SlotId>,
}

/// The corpora that have any carryover.
#[derive(Default)]
pub(in crate::train) struct Relations(Vec<Classes>);

impl Relations {
    pub fn new<'a>(corpora: impl Iterator<Item = &'a Corpus>) -> Result<Self> {
        let mut all: Vec<Classes> = corpora.map(classes).collect::<Result<_>>()?;
        all.retain(|classes| !classes.linked.is_empty());
        Ok(Self(all))
    }

    /// Two slots of different services, and whether they are related: about one time in three.
    pub fn draw(&self, rng: &mut Rng) -> Option<([&Slot; 2], bool)> {
        let Classes { slots, linked } = rng.choice(&self.0)?;
        let is_related = rng.f32() < 0.35;
        let first = if is_related || rng.bool() {
            &slots[*rng.choice(linked)?]
        } else {
            rng.choice(slots)?
        };
        let fits = |other: &&Member| {
            other.service != first.service && (other.class == first.class) == is_related
        };
        let second = rng.choice(slots.iter().filter(fits).collect::<Vec<_>>())?;
        let mut pair = [&first.slot, &second.slot];
        rng.shuffle(&mut pair);
        Some((pair, is_related))
    }
}

fn classes(corpus: &Corpus) -> Result<Classes> {
    let (mut ids, mut slots) = (BTreeMap::new(), Vec::new());
    for (position, service) in corpus.schema().services().iter().enumerate() {
        for slot in &service.slots {
            ids.insert([service.name.clone(), slot.name.clone()], slots.len());
            slots.push(Member { slot: slot.clone(), service: position, class: slots.len() });
        }
    }
    let mut tallies: BTreeMap<[SlotId; 2], Tally> = BTreeMap::new();
    labels::each_frame(corpus, |_, frame, exchange| {
        let Some(gold) = exchange.frame(&frame.service.name) else { return };
        for slot in &frame.service.slots {
            let label = Label::new(frame, slot, gold);
            let is_retrieved = frame.state().system_value(&slot.name).is_some();
            if label.is_unchanged || is_retrieved || !label.is_from_history(frame, slot) {
                continue;
            }
            for candidate in &frame.candidates {
                let pair = [(frame.service, slot), (candidate.service, candidate.slot)];
                let pair =
                    pair.map(|(service, slot)| ids[&[service.name.clone(), slot.name.clone()]]);
                let tally = tallies.entry(pair).or_default();
                tally.chances += 1;
                tally.matches += usize::from(label.accepts(candidate.text));
            }
        }
    })?;
    // Two slots may hold the same number by chance, and one such link would join two classes.
    let commonest = tallies.values().map(|tally| tally.matches).max().unwrap_or(0);
    let mut linked = BTreeSet::new();
    for ([a, b], Tally { chances, matches }) in tallies {
        if 2 * matches > chances && matches as f32 >= RAREST * commonest as f32 {
            linked.extend([a, b]);
            let (from, to) = (slots[a].class, slots[b].class);
            slots.iter_mut().filter(|m| m.class == from).for_each(|member| member.class = to);
        }
    }
    Ok(Classes { slots, linked: linked.into_iter().collect() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn carryovers_are_closed_under_symmetry_and_transitivity() {
        let service = |name| {
            format!(
                r#"{{"service_name": "{name}", "slots": [{{"name": "place"}}, {{"name": "day"}}]}}"#
            )
        };
        let dialogue = |from, to| {
            format!(
                r#"{{"turns": [
                {{"user": "Oslo on Monday", "service": "{from}", "set": {{"place": "Oslo", "day": "Monday"}}}},
                {{"user": "and there", "service": "{to}", "set": {{"place": "Oslo"}}}}]}}"#
            )
        };
        let folder = tempfile::tempdir().unwrap();
        let write = |name, items: &[String]| {
            std::fs::write(folder.path().join(name), format!("[{}]", items.join(",")))
        };
        write("schema.json", &["a", "b", "c"].map(service)).unwrap();
        write("transcripts.json", &[dialogue("a", "b"), dialogue("c", "b")]).unwrap();
        let slots = classes(&Corpus::open(folder.path()).unwrap()).unwrap().slots;
        let with_first: Vec<bool> = slots.iter().map(|m| m.class == slots[0].class).collect();
        assert_eq!(with_first, [true, false, true, false, true, false]);
        assert_ne!(slots[1].class, slots[3].class);
    }
}
