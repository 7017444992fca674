//! The boundary between reading text and keeping state.
//!
//! An [`NluBackend`] reads [`Frame`]s and returns [`Evidence`]: probabilities, not decisions.

mod ensemble;
mod evidence;
mod frame;

use std::sync::Arc;

pub use ensemble::Ensemble;
pub use evidence::{Evidence, Proposal, Reading, SlotEvidence, Sources, Status};
pub use frame::{Candidate, Frame};

use crate::{Error, Result, Service};

/// Reads turns. The bundled model is one backend; `examples/custom.rs` shows another.
pub trait NluBackend: Send + Sync {
    /// Returns the evidence in each frame, in order. Frames may be from different dialogues.
    ///
    /// # Errors
    ///
    /// Any; [`Error::backend`](crate::Error::backend) wraps your own. The tracker passes it on
    /// and keeps its state.
    fn read(&self, frames: &[Frame<'_>]) -> Result<Vec<Evidence>>;

    /// Cheaply scores how well an utterance fits each service, in order and higher for better,
    /// so that the tracker need read only the best few. With `None`, it reads them all.
    ///
    /// # Errors
    ///
    /// As for [`NluBackend::read`].
    fn rank(&self, utterance: &str, services: &[&Arc<Service>]) -> Result<Option<Vec<f32>>> {
        let _ = (utterance, services);
        Ok(None)
    }
}

impl<T: NluBackend + ?Sized> NluBackend for Arc<T> {
    fn read(&self, frames: &[Frame<'_>]) -> Result<Vec<Evidence>> {
        T::read(self, frames)
    }

    fn rank(&self, utterance: &str, services: &[&Arc<Service>]) -> Result<Option<Vec<f32>>> {
        T::rank(self, utterance, services)
    }
}

/// Reads frames, and checks the backend's answer.
pub(crate) fn read(backend: &dyn NluBackend, frames: &[Frame<'_>]) -> Result<Vec<Evidence>> {
    let evidence = backend.read(frames)?;
    if evidence.len() != frames.len() {
        return Err(Error::backend("`read` did not return evidence for each frame"));
    }
    evidence.iter().zip(frames).try_for_each(|(evidence, frame)| evidence.check(frame))?;
    Ok(evidence)
}
