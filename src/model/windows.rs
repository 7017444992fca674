//! One reading of a long exchange, from the readings of its windows.

use crate::{Evidence, Service, SlotEvidence};

pub(super) fn joined(service: &Service, windows: impl Iterator<Item = Evidence>) -> Evidence {
    let whole = windows.reduce(|earlier, later| join(service, earlier, later));
    whole.unwrap_or_else(|| Evidence::new(service))
}

/// Joins the evidence from one window of a long exchange to that from the windows before it.
/// What is said later wins, as it would in a later turn.
fn join(service: &Service, earlier: Evidence, mut later: Evidence) -> Evidence {
    let weight = |evidence: &Evidence| evidence.relevance * evidence.intents.iter().sum::<f32>();
    if weight(&earlier) > weight(&later).max(0.0) && weight(&later) < 0.9 {
        later.intents = earlier.intents;
    }
    let relevance = earlier.relevance.max(later.relevance);
    // A window that is about something else has little say.
    let share = |of: f32| (2.0 * of / relevance.max(1e-9)).min(1.0);
    for ((mut earlier_slot, slot), definition) in
        earlier.slots.into_iter().zip(&mut later.slots).zip(&service.slots)
    {
        let change =
            |slot: &SlotEvidence, relevance| (1.0 - slot.status.unchanged) * share(relevance);
        let (before, now) =
            (change(&earlier_slot, earlier.relevance), change(slot, later.relevance));
        let requested = (slot.requested * share(later.relevance))
            .max(earlier_slot.requested * share(earlier.relevance));
        let mention = slot.mention.take().or(earlier_slot.mention.take());
        if definition.is_list && before > 0.5 && now > 0.5 {
            slot.values.splice(0..0, earlier_slot.values);
            slot.kept
                .iter_mut()
                .zip(earlier_slot.kept)
                .for_each(|(kept, before)| *kept = kept.min(before));
        } else if before > now
            && now < 0.9
            && (before > 0.5 || earlier_slot.status.unchanged >= 0.5)
        {
            *slot = earlier_slot;
        } else if now < 0.5 && slot.status.unchanged < 0.5 {
            *slot = SlotEvidence::default();
        }
        (slot.requested, slot.mention) = (requested, mention);
    }
    later.relevance = relevance;
    later
}
