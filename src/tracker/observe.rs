//! A turn's way through the backend and the policy. It works on a copy of the state, which
//! replaces the tracker's only when all went well.

use std::sync::Arc;

use super::routing::{self, Shortlist};
use super::{Change, ServiceUpdate, Tracker, Update};
use crate::dialogue::same_value;
use crate::{Decision, DialogueState, Error, Evidence, Frame, Limit, Result, Service, Turn};

impl Tracker {
    /// Reads a user's turn and updates the state.
    ///
    /// Pass the user's words, or a [`Turn`] that also holds what the system said before them.
    ///
    /// # Errors
    ///
    /// - [`Error::Unknown`] if the turn names a service, slot or intent that the schema lacks.
    /// - [`Error::TooLarge`] if it is past a [`Limit`].
    /// - [`Error::Backend`] if a custom backend or policy fails or answers wrongly.
    pub fn observe_turn(&mut self, turn: impl Into<Turn>) -> Result<Update> {
        self.conclude(Pending::new(self, turn.into())?)
    }

    /// Reads what a turn still needs, and applies it.
    fn conclude(&mut self, mut pending: Pending) -> Result<Update> {
        read(&mut [&mut pending])?;
        let (state, update) = pending.finish()?;
        self.commit_turn(state);
        Ok(update)
    }

    /// Observes one turn of each of many dialogues, and returns their results in order.
    ///
    /// Trackers that came from one by [`Tracker::new_dialogue`] or `clone` are read in one batch.
    /// Each gets the result that [`Tracker::observe_turn`] would give it, and one that fails does
    /// not affect the others.
    pub fn observe_turns<'a, T: Into<Turn>>(
        turns: impl IntoIterator<Item = (&'a mut Tracker, T)>,
    ) -> Vec<Result<Update>> {
        let (trackers, turns): (Vec<&mut Tracker>, Vec<T>) = turns.into_iter().unzip();
        let start = |(tracker, turn): (&&mut Tracker, T)| Pending::new(tracker, turn.into());
        let mut all: Vec<Result<Pending>> = trackers.iter().zip(turns).map(start).collect();

        let backend = |pending: &Pending| Arc::as_ptr(&pending.tracker.backend).addr();
        let mut ready: Vec<&mut Pending> = all.iter_mut().flatten().collect();
        ready.sort_by_key(|pending| backend(pending));
        for batch in ready.chunk_by_mut(|a, b| backend(a) == backend(b)) {
            // Whatever a failed batch left unread is read alone below, to find whose fault it was.
            let _ = read(batch);
        }
        all.into_iter().zip(trackers).map(|(pending, tracker)| tracker.conclude(pending?)).collect()
    }
}

/// A turn under way.
struct Pending {
    /// A new dialogue, for its backend, policy and schema.
    tracker: Tracker,
    turn: Turn,
    state: DialogueState,
    unread: Shortlist,
    services: Vec<Arc<Service>>,
    /// For each of `services`.
    evidence: Vec<Evidence>,
}

/// Gathers all the evidence that turns with one backend still need.
fn read(batch: &mut [&mut Pending]) -> Result<()> {
    loop {
        let frames: Vec<Frame<'_>> =
            batch.iter().flat_map(|p| p.unread.first.iter().map(|s| p.frame(s))).collect();
        if frames.is_empty() {
            return Ok(());
        }
        let mut evidence = crate::nlu::read(&batch[0].tracker.backend, &frames)?.into_iter();
        for pending in &mut *batch {
            pending.evidence.extend(evidence.by_ref().take(pending.unread.first.len()));
            pending.services.append(&mut pending.unread.first);
            if !routing::is_settled(&pending.unread, &pending.evidence) {
                pending.unread.first = std::mem::take(&mut pending.unread.reserve);
            }
        }
    }
}

impl Pending {
    fn new(tracker: &Tracker, turn: Turn) -> Result<Self> {
        Limit::TurnBytes.check(turn.text.len())?;
        turn.system.check(&tracker.schema)?;
        let unread = routing::shortlist(&*tracker.backend, &tracker.schema, &tracker.state, &turn)?;
        let mut state = tracker.state.clone();
        state.hear(&turn.system);
        Ok(Self {
            tracker: tracker.new_dialogue(),
            turn,
            state,
            unread,
            services: Vec::new(),
            evidence: Vec::new(),
        })
    }

    fn frame<'a>(&'a self, service: &'a Arc<Service>) -> Frame<'a> {
        Frame::new(&self.tracker.schema, service, &self.turn.text, &self.turn.system, &self.state)
    }

    fn finish(mut self) -> Result<(DialogueState, Update)> {
        let (chosen, confidence) = routing::choose(&self.turn.scope, &self.evidence);
        // The evidence counts candidates as the backend saw them, before the text is heard.
        let before = self.state.clone();
        for index in 0..self.services.len() {
            // An offer stands even when the user answers it with small talk.
            if chosen.contains(&index) || self.state.focus().contains(&self.services[index].name) {
                self.hear_text(index);
            }
        }
        let decide = |&index: &usize| {
            let service = &self.services[index];
            let as_read = Frame::new(
                &self.tracker.schema,
                service,
                &self.turn.text,
                &self.turn.system,
                &before,
            );
            self.tracker
                .policy
                .decide(&Frame { dialogue: &self.state, ..as_read }, &self.evidence[index])
        };
        let decisions: Vec<Decision> = chosen.iter().map(decide).collect();
        let mut update = Update {
            turn: self.state.turns(),
            services: Vec::new(),
            changes: Vec::new(),
            confidence,
        };
        for (&index, decision) in chosen.iter().zip(decisions) {
            apply(&mut self.state, &self.services[index], decision, &mut update)
                .map_err(Error::backend)?;
        }
        self.state.close_turn(update.services.iter().map(|s| s.service.clone()).collect());
        Ok((self.state, update))
    }

    /// Remembers the values that the backend found in the system's text.
    fn hear_text(&mut self, index: usize) {
        let (service, turn) = (&self.services[index], self.state.turns());
        let frame = self.frame(service);
        let slots = service.slots.iter().zip(&self.evidence[index].slots);
        let heard: Vec<_> = slots
            .filter_map(|(slot, e)| Some((slot, frame.value(slot, e.mention.as_ref()?)?)))
            .collect();
        for (slot, value) in heard {
            // Between intents the system is reporting; during one it is proposing.
            let state = self.state.service_mut(&service.name);
            state.hear(&slot.name, value, turn, state.intent.is_some());
        }
    }
}

fn apply(
    dialogue: &mut DialogueState,
    service: &Service,
    decision: Decision,
    update: &mut Update,
) -> Result<()> {
    let Decision { intent, requested, edits, confidence } = decision;
    intent.iter().try_for_each(|intent| service.intent(intent).map(drop))?;
    requested.iter().try_for_each(|slot| service.slot(slot).map(drop))?;
    let state = dialogue.service_mut(&service.name);
    for edit in edits {
        let slot = service.slot(&edit.slot)?;
        let value = edit.value.map(|value| value.fitted_to(slot)).transpose()?;
        let previous = state.value(&slot.name).cloned();
        if !same_value(value.as_ref(), previous.as_ref()) {
            state.record_mut(&slot.name).replace(value.clone(), update.turn);
            let (service, slot, runners_up) = (service.name.clone(), edit.slot, edit.runners_up);
            update.changes.push(Change { service, slot, value, previous, runners_up });
        }
    }
    let previous_intent = std::mem::replace(&mut state.intent, intent.clone());
    state.requested.clone_from(&requested);
    update.services.push(ServiceUpdate {
        service: service.name.clone(),
        intent,
        previous_intent,
        requested,
    });
    update.confidence = (update.confidence * confidence).clamp(0.0, 1.0);
    Ok(())
}
