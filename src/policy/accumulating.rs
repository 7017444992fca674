//! GOLOMB's policy.

use super::{Carryover, Decision, Retrieval, SppdPolicy, StatePolicy};
use crate::{Evidence, Frame};

/// GOLOMB's policy: each slot's likeliest status decides, an active slot takes the best value of
/// this exchange, and nothing is looked for in the history.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct AccumulatingPolicy;

impl StatePolicy for AccumulatingPolicy {
    fn decide(&self, frame: &Frame<'_>, evidence: &Evidence) -> Decision {
        SppdPolicy { threshold: None, retrieval: Retrieval::Off, carryover: Carryover::Off }
            .decide(frame, evidence)
    }
}
