//! The host's own changes to the state.

use std::sync::Arc;

use super::Tracker;
use crate::dialogue::SlotRecord;
use crate::{Content, Result, Source, Value};

impl Tracker {
    /// Sets a slot. The user can still change it.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`](crate::Error::Unknown) for a name that the schema lacks, and
    /// [`Error::Value`](crate::Error::Value) for content that the slot cannot hold.
    pub fn set(&mut self, service: &str, slot: &str, content: impl Into<Content>) -> Result<()> {
        let value = Value::new(content, Source::Host, 1.0)
            .fitted_to(self.schema.service(service)?.slot(slot)?)?;

        let turn = self.state.turns();
        self.record(service, slot)?.replace(Some(value), turn);
        Ok(())
    }

    /// Unsets a slot.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`](crate::Error::Unknown) for a name that the schema lacks.
    pub fn clear(&mut self, service: &str, slot: &str) -> Result<()> {
        let turn = self.state.turns();
        self.record(service, slot)?.replace(None, turn);
        Ok(())
    }

    /// Refuses a slot's value, such as a date that is sold out. The value before it comes back, up
    /// to eight times in a row, and is returned. An unset slot stays unset.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`](crate::Error::Unknown) for a name that the schema lacks.
    pub fn reject(&mut self, service: &str, slot: &str) -> Result<Option<&Value>> {
        let record = self.record(service, slot)?;
        if let Some(refused) = record.current.take() {
            record.forget_mention_of(&refused.value);
            record.earlier.retain(|earlier| !earlier.value.agrees_with(&refused.value));
            record.current = record.earlier.pop();
        }
        Ok(record.current.as_ref().map(|current| &current.value))
    }

    /// Sets the active intent, or with `None` leaves none active.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`](crate::Error::Unknown) for a name that the schema lacks.
    pub fn set_intent(&mut self, service: &str, intent: Option<&str>) -> Result<()> {
        let definition = self.schema.service(service)?;
        let intent = intent.map(|intent| definition.intent(intent)).transpose()?;
        self.state.service_mut(service).intent = intent.map(|intent| intent.name.clone());
        Ok(())
    }

    /// Returns to the state before the last turn, which also drops the host's edits since then.
    /// The last eight turns can be undone. Returns whether there was one.
    pub fn undo(&mut self) -> bool {
        self.history.pop_back().map(|state| self.state = state).is_some()
    }

    /// Forgets all that was said about a service.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`](crate::Error::Unknown) for a name that the schema lacks.
    pub fn reset(&mut self, service: &str) -> Result<()> {
        self.schema.service(service)?;
        self.state.services.remove(service);
        self.state.focus.retain(|name| name != service);
        Ok(())
    }

    /// Marks a service's intent as done. Its slots are emptied, and the system's offers are
    /// forgotten, so that the next intent inherits nothing. Other services can still carry the
    /// values over, as in "and a taxi to the restaurant".
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`](crate::Error::Unknown) for a name that the schema lacks.
    pub fn finish(&mut self, service: &str) -> Result<()> {
        self.schema.service(service)?;
        let state = self.state.service_mut(service);
        state.intent = None;
        state.requested.clear();
        for record in state.slots.values_mut() {
            let finished = record.current.clone().or_else(|| record.mention.clone());
            *record = Arc::new(SlotRecord { finished, ..SlotRecord::default() });
        }
        Ok(())
    }

    fn record(&mut self, service: &str, slot: &str) -> Result<&mut SlotRecord> {
        self.schema.service(service)?.slot(slot)?;
        Ok(self.state.service_mut(service).record_mut(slot))
    }
}
