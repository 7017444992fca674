//! `sppd-dst predict`, and the options that `eval` shares with it.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use sppd_dst::corpus::{Corpus, PredictOptions, Predictions};
use sppd_dst::policy::{DefaultPolicy, SppdPolicy};
use sppd_dst::{Result, StatePolicy, Tracker};

use crate::{ModelArgs, progress_bar};

#[derive(Clone, Copy, ValueEnum)]
enum Policy {
    /// SPPD's, extended with the model's source scores
    Default,
    /// SPPD's as published
    Sppd,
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
    /// How evidence becomes state
    #[arg(long, value_enum, default_value = "default")]
    policy: Policy,
    /// Track only every Nth dialogue
    #[arg(long, value_name = "N", default_value = "1")]
    every: NonZeroUsize,
}

impl Tracking {
    pub fn corpus(&self) -> Result<Corpus> {
        Ok(Corpus::open(&self.dir)?.thinned(self.every.get()))
    }

    pub fn policy(&self) -> std::sync::Arc<dyn StatePolicy> {
        match self.policy {
            Policy::Default => std::sync::Arc::new(DefaultPolicy::default()),
            Policy::Sppd => std::sync::Arc::new(SppdPolicy::default()),
        }
    }

    pub fn predict(&self, corpus: &Corpus) -> Result<Predictions> {
        let tracker =
            Tracker::new(self.model.load()?, corpus.schema().clone()).with_policy(self.policy());
        let options = PredictOptions {
            batch: self.batch.get(),
            text_only: self.text_only,
            route: self.route,
        };
        let bar = progress_bar(corpus.dialogue_count());
        corpus.predict(&tracker, options, |done| bar.set_position(done as u64))
    }
}

#[derive(Args)]
pub struct Predict {
    #[command(flatten)]
    tracking: Tracking,
    /// The folder to write to
    #[arg(long)]
    out: PathBuf,
}

impl Predict {
    pub fn run(self) -> Result<()> {
        self.tracking.predict(&self.tracking.corpus()?)?.write(&self.out)
    }
}
