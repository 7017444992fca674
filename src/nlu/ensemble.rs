//! The mean of several backends' evidence.

use std::fmt;
use std::sync::Arc;

use super::{Evidence, Frame, NluBackend, Proposal, SlotEvidence, Sources, Status};
use crate::{Result, Service, Slot};

/// A backend that averages the probabilities of others.
///
/// Values are compared by the bytes that they cover, so the members may tokenize differently.
///
/// ```no_run
/// # #[cfg(feature = "model")] {
/// use sppd_dst::{Ensemble, Model};
///
/// let both = Ensemble::new(Model::from_path("bert.sppd")?).and(Model::from_path("roberta.sppd")?);
/// # }
/// # Ok::<(), sppd_dst::Error>(())
/// ```
#[derive(Clone)]
pub struct Ensemble {
    /// Never empty.
    members: Vec<Arc<dyn NluBackend>>,
}

impl Ensemble {
    /// An ensemble of one.
    pub fn new(backend: impl NluBackend + 'static) -> Self {
        Self { members: vec![Arc::new(backend)] }
    }

    /// Adds a member. All have an equal say.
    #[must_use]
    pub fn and(mut self, backend: impl NluBackend + 'static) -> Self {
        self.members.push(Arc::new(backend));
        self
    }
}

impl fmt::Debug for Ensemble {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ensemble").field("members", &self.members.len()).finish()
    }
}

impl NluBackend for Ensemble {
    fn read(&self, frames: &[Frame<'_>]) -> Result<Vec<Evidence>> {
        let read = |member: &Arc<dyn NluBackend>| super::read(member, frames);
        let mut all: Vec<Vec<Evidence>> = self.members.iter().map(read).collect::<Result<_>>()?;
        if all.len() == 1 {
            return Ok(all.remove(0));
        }
        let evidence = |(position, frame): (usize, &Frame<'_>)| {
            let all: Vec<&Evidence> = all.iter().map(|evidence| &evidence[position]).collect();
            let slot = |(index, slot)| {
                mean_slot(slot, &all.iter().map(|e| &e.slots[index]).collect::<Vec<_>>())
            };
            Evidence {
                relevance: mean(&all, |e| e.relevance),
                intents: means(&all, |e| &e.intents, 0.0),
                slots: frame.service.slots.iter().enumerate().map(slot).collect(),
            }
        };
        Ok(frames.iter().enumerate().map(evidence).collect())
    }

    /// Scores have no common scale, so the first member that can rank does.
    fn rank(&self, utterance: &str, services: &[&Arc<Service>]) -> Result<Option<Vec<f32>>> {
        let mut members = self.members.iter();
        members.find_map(|member| member.rank(utterance, services).transpose()).transpose()
    }
}

fn mean<T>(all: &[&T], of: impl Fn(&T) -> f32) -> f32 {
    all.iter().map(|one| of(one)).sum::<f32>() / all.len() as f32
}

/// The mean of each position of some lists, where a short list goes on with `absent`.
fn means<T>(all: &[&T], of: fn(&T) -> &Vec<f32>, absent: f32) -> Vec<f32> {
    let longest = all.iter().map(|one| of(one).len()).max().unwrap_or(0);
    (0..longest).map(|i| mean(all, |one| of(one).get(i).copied().unwrap_or(absent))).collect()
}

fn mean_slot(slot: &Slot, all: &[&SlotEvidence]) -> SlotEvidence {
    let sources: Option<Vec<&Sources>> = all.iter().map(|e| e.sources.as_ref()).collect();
    let mut values = mean_proposals(all, |e| &e.values);
    // Algorithm 1 would let a sure status carry a value that only a minority sees.
    if sources.is_none() && !slot.is_list && is_outvoted(&values) {
        values.clear();
    }
    // A backend that knows no carryover has no say in it.
    let relating: Vec<&SlotEvidence> =
        all.iter().copied().filter(|e| !e.related.is_empty()).collect();
    let mentions = mean_proposals(all, |e| e.mention.as_slice());
    SlotEvidence {
        requested: mean(all, |e| e.requested),
        status: Status {
            unchanged: mean(all, |e| e.status.unchanged),
            active: mean(all, |e| e.status.active),
            dontcare: mean(all, |e| e.status.dontcare),
            cleared: mean(all, |e| e.status.cleared),
        },
        values,
        kept: means(all, |e| &e.kept, 1.0),
        related: means(&relating, |e| &e.related, 0.0),
        sources: sources.map(|all| Sources {
            system: mean(&all, |sources| sources.system),
            carried: means(&all, |sources| &sources.carried, 0.0),
        }),
        // Not every backend reads the system's text, so silence is no vote against a mention.
        mention: mentions.into_iter().next(),
    }
}

/// Best first.
fn mean_proposals(all: &[&SlotEvidence], of: fn(&SlotEvidence) -> &[Proposal]) -> Vec<Proposal> {
    let mut merged: Vec<Proposal> = Vec::new();
    for Proposal { reading, probability } in all.iter().flat_map(|evidence| of(evidence)) {
        let share = probability / all.len() as f32;
        match merged.iter_mut().find(|known| known.reading == *reading) {
            Some(known) => known.probability = (known.probability + share).min(1.0),
            None => merged.push(Proposal { reading: reading.clone(), probability: share }),
        }
    }
    merged.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    merged
}

/// Whether "no value" is likelier than the best of some proposals.
fn is_outvoted(proposals: &[Proposal]) -> bool {
    let none = 1.0 - proposals.iter().map(|proposal| proposal.probability).sum::<f32>();
    proposals.first().is_some_and(|best| best.probability < none)
}
