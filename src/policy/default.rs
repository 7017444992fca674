//! SPPD's policy, extended with a backend's scores for each source of a value.

use super::{Decision, Edit, Retrieval, SppdPolicy, StatePolicy, dontcare, retrieve};
use crate::dialogue::same_value;
use crate::{Evidence, Frame, Slot, SlotEvidence, Source, Sources, Value};

/// A losing value is reported when it has at least this share of the winner's probability.
const CLOSE: f32 = 0.2;

/// The policy that a [`Tracker`](crate::Tracker) starts with.
///
/// Where a backend scores each source of a value, the sources that give the same value add up,
/// the likeliest value wins, and one span fills only one slot. Where it does not, this is
/// [`SppdPolicy`].
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct DefaultPolicy;

/// One thing that a slot may hold after the turn.
struct Contender {
    value: Option<Value>,
    probability: f32,
}

/// A slot's contenders. The first is what it holds now.
struct Contest<'a> {
    slot: &'a Slot,
    contenders: Vec<Contender>,
}

fn overlap(a: &Option<Value>, b: &Option<Value>) -> bool {
    match (a.as_ref().map(|a| &a.source), b.as_ref().map(|b| &b.source)) {
        (
            Some(Source::Span { turn, speaker, range }),
            Some(Source::Span { turn: t, speaker: s, range: r }),
        ) => (turn, speaker) == (t, s) && range.start < r.end && r.start < range.end,
        _ => false,
    }
}

impl<'a> Contest<'a> {
    fn new(frame: &Frame<'_>, slot: &'a Slot, evidence: &SlotEvidence, sources: &Sources) -> Self {
        let status = evidence.status;
        let current = frame.state().value(&slot.name).cloned();
        let mut contest = Self {
            slot,
            contenders: vec![Contender { value: current, probability: status.unchanged }],
        };
        let offered = retrieve(frame, slot, Retrieval::History);
        for value in evidence.values.iter().filter_map(|proposal| frame.value(slot, proposal)) {
            // A span on what the system offered is that offer, whatever its bounds.
            let (probability, value) = (value.confidence, Some(value));
            contest
                .add(probability, if overlap(&value, &offered) { offered.clone() } else { value });
        }
        match offered {
            Some(value) => contest.add(sources.system, Some(value)),
            None => contest.contenders[0].probability += sources.system,
        }
        for (candidate, &probability) in frame.candidates.iter().zip(&sources.carried) {
            if probability > 1e-3
                && let Ok(value) = candidate.carried(probability).fitted_to(slot)
            {
                contest.add(probability, Some(value));
            }
        }
        contest.add(status.dontcare, Some(dontcare(frame, status.dontcare)));
        contest.add(status.cleared, None);
        contest
    }

    fn add(&mut self, probability: f32, value: Option<Value>) {
        let agrees = |other: &Contender| same_value(other.value.as_ref(), value.as_ref());
        let Some(index) = self.contenders.iter().position(agrees) else {
            return self.contenders.push(Contender { value, probability });
        };
        let same = &mut self.contenders[index];
        // A new value is credited to its likeliest source.
        if index > 0 && probability > same.probability {
            same.value = value;
        }
        same.probability += probability;
    }

    /// A contender's probability, with that of the spans that only differ from it in their bounds.
    fn support(&self, index: usize) -> f32 {
        let own = &self.contenders[index];
        let variants = self.contenders.iter().enumerate().skip(1).filter(|&(other, c)| {
            index > 0
                && other != index
                && c.probability <= own.probability
                && overlap(&c.value, &own.value)
        });
        own.probability + variants.map(|(_, c)| c.probability).sum::<f32>()
    }

    fn winner(&self) -> usize {
        let better = |best, next| if self.support(next) > self.support(best) { next } else { best };
        (1..self.contenders.len()).fold(0, better)
    }

    fn edit(mut self) -> (Option<Edit>, f32) {
        let winner = self.winner();
        for contender in &mut self.contenders {
            contender
                .value
                .iter_mut()
                .for_each(|value| value.confidence = contender.probability.min(1.0));
        }
        let Contender { value, probability } = self.contenders.remove(winner);
        let losers =
            self.contenders.into_iter().filter(|loser| loser.probability >= CLOSE * probability);
        let mut runners_up: Vec<Value> = losers.filter_map(|loser| loser.value).collect();
        runners_up.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        (
            (winner > 0).then(|| Edit { slot: self.slot.name.clone(), value, runners_up }),
            probability.min(1.0),
        )
    }
}

impl StatePolicy for DefaultPolicy {
    fn decide(&self, frame: &Frame<'_>, evidence: &Evidence) -> Decision {
        let mut decision = Decision::new(frame, evidence);
        let (mut contests, mut results) = (Vec::new(), Vec::new());
        for (slot, evidence) in frame.service.slots.iter().zip(&evidence.slots) {
            match &evidence.sources {
                Some(sources) if !slot.is_list => {
                    contests.push(Contest::new(frame, slot, evidence, sources))
                }
                _ => results.push(SppdPolicy::default().slot(frame, slot, evidence)),
            }
        }
        // The surest slot chooses first, and its span is then taken.
        contests.sort_by(|a, b| b.support(b.winner()).total_cmp(&a.support(a.winner())));
        let mut taken: Vec<Option<Value>> = Vec::new();
        for mut contest in contests {
            for contender in &mut contest.contenders[1..] {
                if taken.iter().any(|value| overlap(value, &contender.value)) {
                    contender.probability = 0.0;
                }
            }
            let result = contest.edit();
            taken.extend(result.0.iter().map(|edit| edit.value.clone()));
            results.push(result);
        }
        for (edit, confidence) in results {
            decision.edits.extend(edit);
            decision.confidence *= confidence;
        }
        decision
            .edits
            .sort_by_key(|edit| frame.service.slots.iter().position(|slot| slot.name == edit.slot));
        decision
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::testing::{Scene, edits, span};
    use crate::{Proposal, Status, SystemTurn};

    fn scored(values: Vec<Proposal>, system: f32, carried: Vec<f32>) -> SlotEvidence {
        let active =
            values.iter().map(|v| v.probability).chain(carried.clone()).sum::<f32>() + system;
        SlotEvidence {
            status: Status::active(active),
            values,
            sources: Some(Sources { system, carried }),
            ..SlotEvidence::default()
        }
    }

    fn decide(scene: &Scene, to: SlotEvidence, from: SlotEvidence) -> Decision {
        let frame = scene.frame("cab");
        let evidence = Evidence {
            slots: vec![to, SlotEvidence::default(), from],
            ..Evidence::new(frame.service)
        };
        DefaultPolicy.decide(&frame, &evidence)
    }

    #[test]
    fn sources_that_agree_add_up() {
        let mut scene = Scene::new();
        scene.fill("cafe", "place", "Nell's");
        scene.system(SystemTurn::default().confirm("cab", "to", "nell's"));
        let decision = decide(&scene, scored(vec![], 0.25, vec![0.375]), SlotEvidence::default());
        let value = decision.edits[0].value.as_ref().unwrap();
        assert_eq!((value.text(), value.confidence), (Some("Nell's"), 0.625));
        assert!(matches!(value.source, Source::Carried { .. }));
    }

    #[test]
    fn a_source_that_repeats_the_state_changes_nothing() {
        let mut scene = Scene::new();
        scene.fill("cab", "to", "home");
        scene.system(SystemTurn::default().confirm("cab", "to", "Home"));
        let decision = decide(&scene, scored(vec![], 0.75, vec![]), SlotEvidence::default());
        assert_eq!((decision.edits.len(), decision.confidence), (0, 1.0));
    }

    #[test]
    fn doubt_about_bounds_is_not_doubt_about_the_value() {
        let mut scene = Scene::new();
        scene.utterance = "the old pier";
        let decision = decide(
            &scene,
            scored(vec![span(4..12, 0.35), span(0..12, 0.25)], 0.0, vec![]),
            SlotEvidence::default(),
        );
        assert_eq!(edits(&decision), ["to=old pier"]);
        assert_eq!(decision.edits[0].runners_up[0].text(), Some("the old pier"));
    }

    #[test]
    fn one_span_fills_one_slot() {
        let mut scene = Scene::new();
        scene.utterance = "pier to mill";
        let to = scored(vec![span(0..4, 0.5), span(8..12, 0.4)], 0.0, vec![]);
        assert_eq!(
            edits(&decide(&scene, to, scored(vec![span(0..4, 0.9)], 0.0, vec![]))),
            ["to=mill", "from=pier"]
        );
    }
}
