//! Keeps something for each service, for as long as a schema holds the service.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use crate::{Result, Service};

struct Entry<T> {
    /// Keeps the service's address from being reused while the entry lives.
    service: Weak<Service>,
    value: Arc<T>,
}

pub(crate) struct ServiceCache<T>(Mutex<HashMap<usize, Entry<T>>>);

impl<T> Default for ServiceCache<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> ServiceCache<T> {
    /// No lock is held during `make`, which runs on the same threads as its callers. Two of them
    /// may both make a new entry; they make the same.
    pub fn get(
        &self,
        service: &Arc<Service>,
        make: impl FnOnce(&Service) -> Result<T>,
    ) -> Result<Arc<T>> {
        let address = Arc::as_ptr(service).addr();
        let entries = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(entry) = entries().get(&address) {
            return Ok(entry.value.clone());
        }
        let value = Arc::new(make(service)?);
        let mut entries = entries();
        entries.retain(|_, entry| entry.service.strong_count() > 0);
        entries.insert(address, Entry { service: Arc::downgrade(service), value: value.clone() });
        Ok(value)
    }
}
