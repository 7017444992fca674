//! Runs the system on frames, and keeps what it has encoded of each service.

use std::sync::Arc;

use rayon::prelude::*;

use super::card::{Card, Texts, Wording};
use super::decode::Decoder;
use super::layout::{Batch, Showing};
use super::network::{Memory, Network};
use super::questions::Questions;
use super::router::{self, Profile};
use crate::model::cache::ServiceCache;
use crate::model::file::Config;
use crate::model::lexicon::Lexicon;
use crate::model::ops::floats;

use crate::model::passage::Passage;
use crate::model::windows::joined;
use crate::{Evidence, Frame, NluBackend, Result, Service, SlotEvidence};

/// The most slots that one pass reads. A larger service is read in pages, so that the model
/// meets the sizes that it was trained on, and cost grows in step with the slots.
const PAGE_SLOTS: usize = 20;

/// Some of a service's slots, encoded.
struct Page {
    texts: Texts,
    card: Card,
    memory: Memory,
}

/// One window of one frame, read against one page.
struct Job<'a> {
    frame: usize,
    page: &'a Page,
    passage: &'a Passage,
}

pub(crate) struct OnePass {
    network: Network,
    lexicon: Lexicon,
    withhold_intent: bool,
    /// How many jobs share a pass.
    batch: usize,
    pages: ServiceCache<Vec<Page>>,
    profiles: ServiceCache<Profile>,
}

impl OnePass {
    pub fn new(config: &Config, network: Network, lexicon: Lexicon, batch: usize) -> Self {
        Self {
            network,
            lexicon,
            withhold_intent: config.never_sees_intent,
            batch,
            pages: ServiceCache::default(),
            profiles: ServiceCache::default(),
        }
    }

    fn encode(&self, service: &Service) -> Result<Vec<Page>> {
        let all: Vec<usize> = (0..service.slots.len()).collect();
        let count = all.len().div_ceil(PAGE_SLOTS).max(1);
        let page = |page: usize| {
            let slots = &all[page * all.len() / count..(page + 1) * all.len() / count];
            let mut texts = Texts::default();
            let card = Card::new(
                &self.lexicon,
                &mut texts,
                &Wording { service, slots, encode_members: true },
            )?;
            let memory = self.network.encode(&self.lexicon, &texts).compact();
            Ok(Page { texts, card, memory })
        };
        (0..count).map(page).collect()
    }

    /// Runs jobs that share a page.
    fn run(&self, frames: &[Frame<'_>], jobs: &[&Job<'_>]) -> Result<Vec<Evidence>> {
        let (page, mut batch) = (jobs[0].page, Batch::default());
        for job in jobs {
            batch.add(
                &self.lexicon,
                (&page.texts, &page.card),
                &frames[job.frame],
                job.passage,
                Showing { withhold_intent: self.withhold_intent, sources: &[] },
            )?;
        }
        let (outputs, scores, layouts) = self.network.score(&page.memory, batch);
        let outputs = floats(outputs)?;
        let decode = |(position, (job, layout)): (usize, (&&Job<'_>, _))| {
            let questions =
                Questions::new(&frames[job.frame], (position, layout), scores, &outputs);
            Decoder::new(questions, job.passage).evidence()
        };
        Ok(jobs.iter().zip(&layouts).enumerate().map(decode).collect())
    }

    /// The evidence from each job, in order.
    fn run_all(&self, frames: &[Frame<'_>], jobs: &[Job<'_>]) -> Result<Vec<Evidence>> {
        let mut order: Vec<usize> = (0..jobs.len()).collect();
        order.sort_by_key(|&job| std::ptr::from_ref(jobs[job].page));
        let by_page = order.chunk_by(|&a, &b| std::ptr::eq(jobs[a].page, jobs[b].page));
        let passes: Vec<Vec<&Job<'_>>> = by_page
            .flat_map(|same| same.chunks(self.batch))
            .map(|pass| pass.iter().map(|&job| &jobs[job]).collect())
            .collect();
        let results: Vec<_> =
            passes.par_iter().map(|jobs| self.run(frames, jobs)).collect::<Result<_>>()?;
        let mut results: Vec<_> = order.into_iter().zip(results.into_iter().flatten()).collect();
        results.sort_by_key(|&(job, _)| job);
        Ok(results.into_iter().map(|(_, evidence)| evidence).collect())
    }
}

impl NluBackend for OnePass {
    fn read(&self, frames: &[Frame<'_>]) -> Result<Vec<Evidence>> {
        let mut inputs = Vec::new();
        for frame in frames {
            let pages = self.pages.get(frame.service, |service| self.encode(service))?;
            inputs.push((pages, Passage::all(&self.lexicon, frame.system, frame.utterance)?));
        }
        let mut jobs = Vec::new();
        for (frame, (pages, passages)) in inputs.iter().enumerate() {
            for passage in passages {
                jobs.extend(pages.iter().map(|page| Job { frame, page, passage }));
            }
        }
        let mut results = self.run_all(frames, &jobs)?.into_iter();
        let gather = |(frame, (pages, passages)): (&Frame<'_>, &(Arc<Vec<Page>>, Vec<Passage>))| {
            let windows = passages.iter().map(|passage| {
                let mut whole = Evidence { relevance: 0.0, ..Evidence::new(frame.service) };
                for (page, mut part) in pages.iter().zip(&mut results) {
                    for slot in page.card.slots.iter().map(|shown| shown.index) {
                        whole.slots[slot] = std::mem::take(&mut part.slots[slot]);
                        if !passage.has_reply {
                            whole.slots[slot] = SlotEvidence {
                                mention: whole.slots[slot].mention.take(),
                                ..SlotEvidence::default()
                            };
                        }
                    }
                    if passage.has_reply && part.relevance >= whole.relevance {
                        (whole.relevance, whole.intents) = (part.relevance, part.intents);
                    }
                }
                whole
            });
            joined(frame.service, windows)
        };
        Ok(frames.iter().zip(&inputs).map(gather).collect())
    }

    fn rank(&self, utterance: &str, services: &[&Arc<Service>]) -> Result<Option<Vec<f32>>> {
        let profile = |service: &&Arc<Service>| {
            self.profiles.get(service, |s| Profile::new(&self.network, &self.lexicon, s))
        };
        let profiles: Vec<Arc<Profile>> = services.iter().map(profile).collect::<Result<_>>()?;
        let profiles: Vec<&Profile> = profiles.iter().map(Arc::as_ref).collect();
        router::rank(&self.network, &self.lexicon, utterance, &profiles).map(Some)
    }
}
