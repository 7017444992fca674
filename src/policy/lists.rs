//! Edits to slots that hold several values.

use super::{Edit, Retrieval, retrieve};
use crate::{Content, Frame, Slot, SlotEvidence, Source, Speaker, Value};

/// Drops the items that go and adds those that come. `None` if that changes nothing.
pub(super) fn edit(frame: &Frame<'_>, slot: &Slot, evidence: &SlotEvidence) -> Option<Edit> {
    let held = frame.state().value(&slot.name).map(Value::items).unwrap_or_default();
    let mut confidence = evidence.status.active;
    let mut holds = |probability: f32| {
        confidence *= probability.max(1.0 - probability);
        probability > 0.5
    };
    let kept = evidence.kept.iter().copied().chain(std::iter::repeat(1.0));
    let mut items: Vec<Value> =
        held.iter().zip(kept).filter(|&(_, p)| holds(p)).map(|(item, _)| item.clone()).collect();
    let mut is_changed = items.len() < held.len();
    for proposal in evidence.values.iter().filter(|proposal| holds(proposal.probability)) {
        // An item that is named and already held is being talked about, not added.
        let is_new = |new: &Value| !held.iter().chain(&items).any(|item| item.agrees_with(new));
        if let Some(item) = frame.value(slot, proposal).filter(is_new) {
            items.push(item);
            is_changed = true;
        }
    }
    // "Yes" names no item, and takes the one that was offered.
    let offered = retrieve(frame, slot, Retrieval::LastTurn).filter(|_| !is_changed);
    let is_new = |new: &&Value| !held.iter().any(|item| item.agrees_with(new));
    if let Some(item) = offered.as_ref().and_then(|list| list.items().iter().find(is_new)) {
        items.push(item.clone());
        is_changed = true;
    }
    // A list that the user has emptied is known to be empty, which is not unset.
    let emptied = Source::Member { turn: frame.turn(), speaker: Speaker::User };
    let source = items.last().map_or(emptied, |item| item.source.clone());
    is_changed.then(|| Edit::new(&slot.name, Value::new(Content::List(items), source, confidence)))
}
