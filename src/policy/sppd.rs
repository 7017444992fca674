//! SPPD's policy as published.

use super::{Carryover, Decision, Edit, Outcome, Retrieval, StatePolicy};
use super::{algorithm1, carry_over, dontcare, lists, retrieve};
use crate::{Evidence, Frame, Slot, SlotEvidence, Value};

/// SPPD's policy: [`algorithm1`], then for a slot that is active without a value [`retrieve`],
/// then [`carry_over`]. The default has all three on.
///
/// ```
/// use sppd_dst::policy::{Carryover, SppdPolicy};
///
/// let without_carryover = SppdPolicy { carryover: Carryover::Off, ..SppdPolicy::default() };
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SppdPolicy {
    /// Algorithm 1's threshold. `None` switches the algorithm off.
    pub threshold: Option<f32>,
    /// How far back values are retrieved.
    pub retrieval: Retrieval,
    /// Which values are carried over.
    pub carryover: Carryover,
}

impl Default for SppdPolicy {
    fn default() -> Self {
        Self { threshold: Some(0.5), retrieval: Retrieval::History, carryover: Carryover::All }
    }
}

impl SppdPolicy {
    /// A slot's edit, if any, and the probability that this is right.
    pub(super) fn slot(
        &self,
        frame: &Frame<'_>,
        slot: &Slot,
        evidence: &SlotEvidence,
    ) -> (Option<Edit>, f32) {
        let status = evidence.status;
        let extracted = evidence.values.iter().find_map(|proposal| frame.value(slot, proposal));
        let probability =
            extracted.as_ref().map(|value| value.confidence).filter(|_| !slot.is_list);
        let set = |value: Value| (Some(Edit::new(&slot.name, value.clone())), value.confidence);
        match algorithm1(status, probability, self.threshold) {
            Outcome::Unchanged => (None, status.unchanged),
            Outcome::DontCare => set(dontcare(frame, status.dontcare)),
            Outcome::Cleared => (Some(Edit::new(&slot.name, None)), status.cleared),
            Outcome::Missing if slot.is_list => (lists::edit(frame, slot, evidence), status.active),
            Outcome::Missing => retrieve(frame, slot, self.retrieval)
                .or_else(|| carry_over(frame, slot, &evidence.related, self.carryover))
                .map(|value| Value { confidence: value.confidence * status.active, ..value })
                .map_or((None, status.unchanged), set),
            Outcome::Extracted => extracted.map_or((None, status.unchanged), set),
        }
    }
}

impl StatePolicy for SppdPolicy {
    fn decide(&self, frame: &Frame<'_>, evidence: &Evidence) -> Decision {
        let mut decision = Decision::new(frame, evidence);
        for (slot, evidence) in frame.service.slots.iter().zip(&evidence.slots) {
            let (edit, confidence) = self.slot(frame, slot, evidence);
            decision.edits.extend(edit);
            decision.confidence *= confidence;
        }
        decision
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::testing::{Scene, edits, span};
    use crate::{Status, SystemTurn};

    fn decide(scene: &Scene, service: &str, slot: usize, found: SlotEvidence) -> Vec<String> {
        let frame = scene.frame(service);
        let mut evidence = Evidence::new(frame.service);
        evidence.slots[slot] = found;
        edits(&SppdPolicy::default().decide(&frame, &evidence))
    }

    fn active() -> SlotEvidence {
        SlotEvidence { status: Status::active(1.0), ..SlotEvidence::default() }
    }

    #[test]
    fn extraction_comes_before_retrieval_and_retrieval_before_carryover() {
        let mut scene = Scene::new();
        scene.utterance = "the pier";
        let related = SlotEvidence { related: vec![1.0], ..active() };
        assert!(decide(&scene, "cab", 0, related.clone()).is_empty());
        scene.fill("cafe", "place", "Nell's");
        assert_eq!(decide(&scene, "cab", 0, related.clone()), ["to=Nell's"]);
        scene.system(SystemTurn::default().confirm("cab", "to", "home"));
        assert_eq!(decide(&scene, "cab", 0, related.clone()), ["to=home"]);
        assert_eq!(
            decide(&scene, "cab", 0, SlotEvidence { values: vec![span(4..8, 0.9)], ..related }),
            ["to=pier"]
        );
    }

    #[test]
    fn dontcare_is_a_value_and_cleared_is_none() {
        let with = |dontcare, cleared| SlotEvidence {
            status: Status { unchanged: 0.0, active: 0.0, dontcare, cleared },
            ..active()
        };
        assert_eq!(decide(&Scene::new(), "cab", 0, with(1.0, 0.0)), ["to=dontcare"]);
        assert_eq!(decide(&Scene::new(), "cab", 0, with(0.0, 1.0)), ["to="]);
    }

    #[test]
    fn lists_gain_and_lose_items() {
        let mut scene = Scene::new();
        scene.utterance = "soup and pie";
        scene.fill("cafe", "dishes", "soup");
        let with =
            |kept, values| decide(&scene, "cafe", 2, SlotEvidence { kept, values, ..active() });
        assert_eq!(with(vec![], vec![span(0..4, 0.9), span(9..12, 0.9)]), ["dishes=soup, pie"]);
        assert_eq!(with(vec![0.1], vec![span(9..12, 0.9)]), ["dishes=pie"]);
        assert_eq!(with(vec![0.1], vec![span(0..4, 0.9)]), ["dishes="]);
        assert!(with(vec![0.9], vec![span(9..12, 0.4)]).is_empty());
    }

    #[test]
    fn the_intent_and_the_requested_slots_follow_the_evidence() {
        let scene = Scene::new();
        let frame = scene.frame("cafe");
        let mut evidence = Evidence::new(frame.service);
        (evidence.intents[0], evidence.slots[0].requested, evidence.slots[1].requested) =
            (0.4, 0.5, 0.51);
        let decision = SppdPolicy::default().decide(&frame, &evidence);
        assert_eq!((decision.intent, decision.requested), (None, vec!["seats".to_owned()]));
        evidence.intents[0] = 0.6;
        assert_eq!(SppdPolicy::default().decide(&frame, &evidence).intent.unwrap(), "book");
    }
}
