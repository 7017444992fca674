//! `sppd-dst predict`, and the options that `eval` and `ablate` share with it.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, ValueEnum};
use sppd_dst::corpus::{Corpus, PredictOptions, Predictions};
use sppd_dst::policy::{AccumulatingPolicy, DefaultPolicy, SppdPolicy};
use sppd_dst::{Result, StatePolicy, Tracker};

use crate::{ModelArgs, progress_bar};

#[derive(Clone, Copy, ValueEnum)]
pub enum Policy {
    /// SPPD's, extended with the model's source scores
    Default,
    /// SPPD's as published
    Sppd,
    /// GOLOMB's, which never looks back
    Accumulating,
}

impl Policy {
    pub fn build(self) -> Arc<dyn StatePolicy> {
        match self {
            Self::Default => Arc::new(DefaultPolicy::default()),
            Self::Sppd => Arc::new(SppdPolicy::default()),
            Self::Accumulating => Arc::new(AccumulatingPolicy::default()),
        }
    }
}

#[derive(Args)]
pub struct Prediction {
    #[command(flatten)]
    pub tracking: Tracking,
    /// How evidence becomes state [default: the model's own]
    #[arg(long, value_enum)]
    pub policy: Option<Policy>,
}

impl Prediction {
    pub fn predict(&self, corpus: &Corpus) -> Result<Predictions> {
        let mut tracker = self.tracking.tracker(corpus)?;
        if let Some(policy) = self.policy {
            tracker = tracker.with_policy(policy.build());
        }
        Ok(self.tracking.predict_each(corpus, &[tracker])?.remove(0))
    }
}

#[derive(Args)]
pub struct Tracking {
    /// A folder with schema.json and dialogues_*.json or transcripts_*.json
    dir: PathBuf,
    #[command(flatten)]
    model: ModelArgs,
    /// How many dialogues to track at once; 1 makes one observe_turn call at a time
    #[arg(long, value_name = "N", default_value = "64")]
    batch: NonZeroUsize,
    /// Ignore the system's acts
    #[arg(long)]
    text_only: bool,
    /// Ignore the user's frames, and choose among each dialogue's services
    #[arg(long)]
    route: bool,
    /// Track only every Nth dialogue
    #[arg(long, value_name = "N", default_value = "1")]
    every: NonZeroUsize,
}

impl Tracking {
    pub fn corpus(&self) -> Result<Corpus> {
        Ok(Corpus::open(&self.dir)?.thinned(self.every.get()))
    }

    pub fn tracker(&self, corpus: &Corpus) -> Result<Tracker> {
        self.model.tracker(corpus.schema().clone())
    }

    pub fn predict_each(&self, corpus: &Corpus, trackers: &[Tracker]) -> Result<Vec<Predictions>> {
        let options = PredictOptions {
            batch: self.batch.get(),
            text_only: self.text_only,
            route: self.route,
        };
        let bar = progress_bar(corpus.dialogue_count());
        corpus.predict_each(trackers, options, |done| bar.set_position(done as u64))
    }
}

#[derive(Args)]
pub struct Predict {
    #[command(flatten)]
    prediction: Prediction,
    /// The folder to write to
    #[arg(long)]
    out: PathBuf,
}

impl Predict {
    pub fn run(self) -> Result<()> {
        self.prediction.predict(&self.prediction.tracking.corpus()?)?.write(&self.out)
    }
}
