//! The tracker: one dialogue's state, and the turns and edits that change it.

mod call;
mod edits;
mod observe;
mod routing;
mod snapshot;
mod update;

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

pub use call::Call;
pub use snapshot::Snapshot;
pub use update::{Change, ServiceUpdate, Update};

use crate::policy::DefaultPolicy;
use crate::{DialogueState, NluBackend, Result, Schema, ServiceState, StatePolicy};

/// How many turns [`Tracker::undo`] can take back.
const UNDO_TURNS: usize = 8;

/// Tracks one dialogue.
///
/// A tracker is `Send + Sync`. Its clones, and the trackers from [`Tracker::new_dialogue`], share
/// the backend and the schema. A call that fails leaves the state as it was.
#[derive(Clone)]
pub struct Tracker {
    backend: Arc<dyn NluBackend>,
    policy: Arc<dyn StatePolicy>,
    schema: Schema,
    state: DialogueState,
    /// The state before each of the last turns, oldest first.
    history: VecDeque<DialogueState>,
}

impl Tracker {
    /// Starts a dialogue about the services of `schema`, with the [`DefaultPolicy`].
    pub fn new(backend: impl NluBackend + 'static, schema: Schema) -> Self {
        Self {
            backend: Arc::new(backend),
            policy: Arc::new(DefaultPolicy),
            schema,
            state: DialogueState::default(),
            history: VecDeque::new(),
        }
    }

    /// Replaces the policy.
    #[must_use]
    pub fn with_policy(mut self, policy: impl StatePolicy + 'static) -> Self {
        self.policy = Arc::new(policy);
        self
    }

    /// Starts another dialogue with the same backend, policy and schema. This allocates nothing.
    #[must_use]
    pub fn new_dialogue(&self) -> Self {
        Self {
            backend: self.backend.clone(),
            policy: self.policy.clone(),
            schema: self.schema.clone(),
            state: DialogueState::default(),
            history: VecDeque::new(),
        }
    }

    /// The schema.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The state of the whole dialogue.
    pub fn dialogue(&self) -> &DialogueState {
        &self.state
    }

    /// The state of one service.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`](crate::Error::Unknown) if the schema has no such service.
    pub fn state(&self, service: &str) -> Result<&ServiceState> {
        Ok(self.state.service(&self.schema.service(service)?.name))
    }

    fn commit_turn(&mut self, state: DialogueState) {
        if self.history.len() >= UNDO_TURNS {
            self.history.pop_front();
        }
        self.history.push_back(std::mem::replace(&mut self.state, state));
    }
}

impl fmt::Debug for Tracker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tracker").field("state", &self.state).finish_non_exhaustive()
    }
}
