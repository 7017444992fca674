//! Runs a published system on frames, and keeps which slots SPPD finds related.

use std::sync::Arc;

use rayon::prelude::*;

use super::asked::Prompt;
use super::scorer::Scorer;
use super::sheet::Sheet;
use super::sppd::relation;
use crate::model::System;
use crate::model::cache::ServiceCache;
use crate::model::file::Config;
use crate::model::lexicon::Lexicon;
use crate::model::ops::floats;

use crate::model::passage::Passage;
use crate::model::windows::joined;
use crate::{Evidence, Frame, NluBackend, Result, Service, Slot};

/// About how many rows one pass of the encoder takes.
const PASS_ROWS: usize = 512;
/// With this many rows on a sheet, it is scored before more are written.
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
            let row = |slot: &Slot| {
                let mut sheet = Sheet::default();
                let others = other.slots.iter().filter(|_| service.is_settable(&slot.name));
                let ask =
                    |other| relation(self.config.system, &self.lexicon, [slot, other], &mut sheet);
                let questions: Vec<_> = others.map(ask).collect::<Result<_>>()?;
                let outputs = self.score(&sheet)?;
                Ok(questions.iter().map(|question| question.yes(&outputs)).collect())
            };
            service.slots.par_iter().map(row).collect()
        })
    }

    fn relate(&self, frame: &Frame<'_>, evidence: &mut Evidence) -> Result<()> {
        for candidate in &frame.candidates {
            let relations = self.relations(frame.service, candidate.service)?;
            for (slot, related) in evidence.slots.iter_mut().zip(relations.iter()) {
                slot.related.push(related.get(candidate.position).copied().unwrap_or(0.0));
            }
        }
        Ok(())
    }

    /// Reads as many of the first windows as fill a sheet.
    fn read_some(&self, windows: &[(&Frame<'_>, &Passage)]) -> Result<Vec<Evidence>> {
        let (system, withhold_intent) = (self.config.system, self.config.never_sees_intent);
        let (lexicon, mut sheet, mut all) = (&self.lexicon, Sheet::default(), Vec::new());
        for &(frame, passage) in windows {
            let prompt =
                Prompt { system, lexicon, frame, wording: frame.service, passage, withhold_intent };
            all.push(prompt.ask(&mut sheet, &mut |_| true)?);
            if sheet.asked >= SHEET_ROWS {
                break;
            }
        }
        let outputs = self.score(&sheet)?;
        let all = all.iter().zip(windows);
        Ok(all
            .map(|(asked, (frame, passage))| asked.evidence(frame.service, passage, &outputs))
            .collect())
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
        let passages = |frame| Prompt::passages(self.config.system, &self.lexicon, frame);
        let passages: Vec<Vec<Passage>> = frames.iter().map(passages).collect::<Result<_>>()?;
        let frames = frames.iter().zip(&passages);
        let windows: Vec<_> = frames
            .clone()
            .flat_map(|(frame, all)| all.iter().map(move |one| (frame, one)))
            .collect();
        let mut parts = Vec::new();
        while parts.len() < windows.len() {
            parts.extend(self.read_some(&windows[parts.len()..])?);
        }
        let mut parts = parts.into_iter();
        let whole = |(frame, passages): (&Frame<'_>, &Vec<Passage>)| {
            let mut evidence = joined(frame.service, parts.by_ref().take(passages.len()));
            evidence.relevance = relevance(frame, &evidence);
            if self.config.system != System::Golomb {
                self.relate(frame, &mut evidence)?;
            }
            Ok(evidence)
        };
        frames.map(whole).collect()
    }
}
