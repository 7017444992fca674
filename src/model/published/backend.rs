//! Runs a published system on frames, and keeps which slots SPPD finds related.

use std::sync::Arc;

use super::asked::Prompt;
use super::scorer::Scorer;
use super::sheet::Sheet;
use super::sppd::relation;
use crate::model::System;
use crate::model::cache::ServiceCache;
use crate::model::file::Config;
use crate::model::lexicon::Lexicon;
use crate::model::ops::floats;

use crate::model::windows::join;
use crate::{Evidence, Frame, NluBackend, Result, Service};

/// About how many rows one pass of the encoder takes.
const PASS_ROWS: usize = 512;
/// With this many rows on a sheet, it is scored before more frames are written.
const SHEET_ROWS: usize = 1 << 18;

/// For each slot of one service, the probability that each slot of another is related to it.
type Relations = Vec<Vec<f32>>;

pub(crate) struct Published {
    config: Config,
    scorer: Scorer,
    lexicon: Lexicon,
    relations: ServiceCache<ServiceCache<Relations>>,
}

impl Published {
    pub fn new(config: Config, scorer: Scorer, lexicon: Lexicon) -> Self {
        Self { config, scorer, lexicon, relations: ServiceCache::default() }
    }

    fn score(&self, sheet: &Sheet) -> Result<Vec<f32>> {
        match sheet.rows() {
            0 => Ok(Vec::new()),
            _ => floats(self.scorer.score(&self.lexicon, sheet, PASS_ROWS)),
        }
    }

    /// Worked out when two services first meet, and kept for as long as their schema.
    fn relations(&self, service: &Arc<Service>, other: &Arc<Service>) -> Result<Arc<Relations>> {
        self.relations.get(service, |_| Ok(ServiceCache::default()))?.get(other, |other| {
            let (mut sheet, mut questions) = (Sheet::default(), Vec::new());
            for slot in &service.slots {
                let others = other.slots.iter().filter(|_| service.is_settable(&slot.name));
                let ask =
                    |other| relation(self.config.system, &self.lexicon, [slot, other], &mut sheet);
                questions.push(others.map(ask).collect::<Result<Vec<_>>>()?);
            }
            let outputs = self.score(&sheet)?;
            Ok(questions.iter().map(|row| row.iter().map(|q| q.yes(&outputs)).collect()).collect())
        })
    }

    fn relate(&self, frame: &Frame<'_>, evidence: &mut Evidence) -> Result<()> {
        for candidate in &frame.candidates {
            let relations = self.relations(frame.service, candidate.service)?;
            let other = candidate.service.slots.iter().position(|s| s.name == candidate.slot.name);
            for (slot, related) in evidence.slots.iter_mut().zip(relations.iter()) {
                slot.related.push(other.and_then(|i| related.get(i).copied()).unwrap_or(0.0));
            }
        }
        Ok(())
    }

    /// Reads as many of the first frames as fill a sheet.
    fn read_some(&self, frames: &[Frame<'_>]) -> Result<Vec<Evidence>> {
        let (system, lexicon) = (self.config.system, &self.lexicon);
        let (mut sheet, mut all) = (Sheet::default(), Vec::new());
        for frame in frames {
            let mut windows = Vec::new();
            for passage in Prompt::passages(system, lexicon, frame)? {
                let withhold_intent = self.config.never_sees_intent;
                let prompt = Prompt {
                    system,
                    lexicon,
                    frame,
                    wording: frame.service,
                    passage: &passage,
                    withhold_intent,
                };
                windows.push((prompt.ask(&mut sheet, &mut |_| true)?, passage));
            }
            all.push((frame, windows));
            if sheet.asked >= SHEET_ROWS {
                break;
            }
        }
        let (outputs, mut results) = (self.score(&sheet)?, Vec::new());
        for (frame, windows) in all {
            let service = frame.service;
            let parts =
                windows.iter().map(|(asked, passage)| asked.evidence(service, passage, &outputs));
            let joined = parts.reduce(|earlier, later| join(service, earlier, later));
            let mut evidence = joined.unwrap_or_else(|| Evidence::new(service));
            evidence.relevance = relevance(frame, &evidence);
            if system != System::Golomb {
                self.relate(frame, &mut evidence)?;
            }
            results.push(evidence);
        }
        Ok(results)
    }
}

/// The published systems are told the service. Where they are not, a turn concerns the service
/// under way, unless another has more to show for it.
fn relevance(frame: &Frame<'_>, evidence: &Evidence) -> f32 {
    let slots = evidence.slots.iter().map(|slot| slot.requested.max(1.0 - slot.status.unchanged));
    let intent = evidence.intents.iter().sum::<f32>().min(1.0);
    let shown = (intent + slots.fold(0.0, f32::max)) / 2.0;
    if frame.dialogue.focus().contains(&frame.service.name) { shown.max(0.6) } else { shown }
}

impl NluBackend for Published {
    fn read(&self, frames: &[Frame<'_>]) -> Result<Vec<Evidence>> {
        let mut evidence = Vec::new();
        while evidence.len() < frames.len() {
            evidence.extend(self.read_some(&frames[evidence.len()..])?);
        }
        Ok(evidence)
    }
}
