//! Draws frames to learn from, the instructive ones more often.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;

use super::{Data, Sampling};
use crate::corpus::labels::{Label, TurnId, each_frame, follow};
use crate::corpus::sgd::Exchange;
use crate::corpus::{Corpus, json_files};
use crate::error::InFile;
use crate::{DialogueState, Error, Frame, Result, Schema, Service};

/// Things to draw from, each by its weight.
pub(super) struct Urn<T> {
    items: Vec<T>,
    /// The running total of the weights.
    totals: Vec<f64>,
}

impl<T> Default for Urn<T> {
    fn default() -> Self {
        Self { items: Vec::new(), totals: Vec::new() }
    }
}

impl<T> Urn<T> {
    fn total(&self) -> f64 {
        self.totals.last().copied().unwrap_or(0.0)
    }

    fn push(&mut self, item: T, weight: f64) {
        self.totals.push(self.total() + weight);
        self.items.push(item);
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// The urn is not empty.
    pub fn draw(&self, rng: &mut Rng) -> &T {
        let point = rng.f64() * self.total();
        &self.items[self.totals.partition_point(|&total| total <= point).min(self.items.len() - 1)]
    }
}

/// The turns to read for one service. Some are about another service, or none.
pub(super) struct Topic {
    pub service: Arc<Service>,
    /// The same service in other words.
    pub paraphrases: Vec<Arc<Service>>,
    pub turns: Urn<TurnId>,
}

pub(super) struct Source {
    pub corpus: Corpus,
    pub topics: Urn<Topic>,
    /// The schema in other words.
    pub paraphrases: Vec<Schema>,
}

pub(super) struct Sampler {
    pub sources: Urn<Source>,
}

impl Sampler {
    pub fn new(data: &[Data], sampling: Sampling) -> Result<Self> {
        let mut sources = Urn::default();
        for data in data {
            sources.push(Source::open(data, sampling)?, data.weight);
        }
        Ok(Self { sources })
    }

    pub fn corpora(&self) -> impl Iterator<Item = &Corpus> {
        self.sources.items.iter().map(|source| &source.corpus)
    }

    /// A checksum of what is drawn and how often.
    pub fn fingerprint(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(bytemuck::cast_slice(&self.sources.totals));
        for source in &self.sources.items {
            hasher.update(bytemuck::cast_slice(&source.topics.totals));
            for topic in &source.topics.items {
                hasher.update(format!("{:?}{:?}", topic.service, topic.paraphrases).as_bytes());
            }
            for (_, dialogue) in source.corpus.dialogues() {
                hasher.update(&serde_json::to_vec(dialogue).unwrap_or_default());
            }
        }
        hasher.finalize()
    }
}

impl Source {
    fn open(data: &Data, sampling: Sampling) -> Result<Self> {
        let corpus = Corpus::open(&data.folder)?;
        let schema = corpus.schema();
        let mut turns: BTreeMap<String, Urn<TurnId>> = BTreeMap::new();
        each_frame(&corpus, |id, frame, exchange| {
            let weight = match sampling {
                Sampling::Instructive => interest(frame, exchange),
                Sampling::Even => 1.0,
            };
            turns.entry(frame.service.name.clone()).or_default().push(id, weight);
        })?;
        let paraphrases = paraphrases(data, schema)?;
        let mut topics = Urn::default();
        for (position, service) in schema.services().iter().enumerate() {
            let Some(turns) = turns.remove(service.name.as_str()) else { continue };
            let paraphrases =
                paraphrases.iter().map(|schema| schema.services()[position].clone()).collect();
            // Large services would otherwise crowd out the variety that small ones bring.
            let weight = match sampling {
                Sampling::Instructive => turns.total().sqrt(),
                Sampling::Even => turns.total(),
            };
            topics.push(Topic { service: service.clone(), paraphrases, turns }, weight);
        }
        if topics.items.is_empty() {
            return Err(Error::Data("it has no user turn to learn from".into()))
                .in_file(&data.folder);
        }
        Ok(Self { corpus, topics, paraphrases })
    }

    /// A turn, and the labelled state before it.
    pub fn replay(&self, id: TurnId) -> Result<(Exchange<'_>, DialogueState)> {
        let mut exchanges = self.corpus.files[id.file].dialogues[id.dialogue].exchanges(false)?;
        let mut state = DialogueState::default();
        exchanges[..id.exchange]
            .iter()
            .try_for_each(|exchange| follow(&mut state, self.corpus.schema(), exchange))?;
        Ok((exchanges.swap_remove(id.exchange), state))
    }
}

/// The folder's `paraphrases*.json`: schemas whose items match its own by position.
fn paraphrases(data: &Data, schema: &Schema) -> Result<Vec<Schema>> {
    let sizes = |schema: &Schema| -> Vec<[usize; 2]> {
        schema.services().iter().map(|s| [s.slots.len(), s.intents.len()]).collect()
    };
    let read = |path: std::path::PathBuf| match Schema::from_path(&path)? {
        other if sizes(&other) == sizes(schema) => Ok(other),
        _ => Err(Error::Data(
            "its services, slots and intents do not match schema.json's by position".into(),
        ))
        .in_file(&path),
    };
    json_files(&data.folder, "paraphrases")?.into_iter().map(read).collect()
}

/// How much a frame has to teach. Most frames change nothing, and the rarest changes are those
/// that a model gets wrong.
fn interest(frame: &Frame<'_>, exchange: &Exchange<'_>) -> f64 {
    let state = frame.state();
    let Some(gold) = exchange.frame(&frame.service.name) else {
        let is_aside = exchange.user.frames.is_empty();
        return if is_aside || frame.dialogue.focus().contains(&frame.service.name) {
            0.4
        } else {
            0.1
        };
    };
    let slot = |slot: &crate::Slot| {
        let label = Label::new(frame, slot, gold);
        let offered =
            state.system_value(&slot.name).map(|(value, _)| label.accepts(&value.to_string()));
        match offered {
            Some(false) if label.is_unchanged && frame.service.is_settable(&slot.name) => 0.3,
            _ if label.is_unchanged => 0.0,
            _ if label.is_dontcare() || label.values.is_empty() => 1.5,
            _ if !label.spans.is_empty() => 1.0,
            Some(true) => 0.6,
            _ if frame.candidates.iter().any(|candidate| label.accepts(candidate.text)) => 2.0,
            _ => 1.2,
        }
    };
    let is_news = gold
        .state
        .as_ref()
        .is_some_and(|gold| gold.intent() != state.intent() || !gold.requested_slots.is_empty());
    // A new service is where values may, or may not, be carried over.
    let is_switch = state.last_turn.is_none() && !frame.candidates.is_empty();
    let base = if is_switch {
        1.0
    } else if is_news {
        0.3
    } else {
        0.12
    };
    frame.service.slots.iter().map(slot).fold(base, f64::max)
}
