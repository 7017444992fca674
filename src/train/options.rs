//! What to train on, from where, and how.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Device, Error, Result, System};

/// The weights that training starts from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Start {
    /// The bundled model. Needs the `bundled` feature.
    Bundled,
    /// A model file.
    Model(PathBuf),
    /// A folder with a BERT or RoBERTa encoder's `config.json`, `tokenizer.json` and `model.safetensors`.
    Folder(PathBuf),
    /// Such an encoder on the Hugging Face hub, as `owner/name`. It is downloaded.
    Hub(String),
}

impl Start {
    /// Reads `bundled`, the path of a model file or of a folder, or else a name on the hub.
    pub fn named(name: &str) -> Self {
        let path = Path::new(name);
        let is_path = path.is_absolute() || name.starts_with('.') || name.ends_with(".sppd");
        match name {
            "bundled" => Self::Bundled,
            _ if path.is_dir() => Self::Folder(path.into()),
            _ if path.is_file() || is_path => Self::Model(path.into()),
            _ => Self::Hub(name.into()),
        }
    }
}

/// A folder of training dialogues. It parses from `FOLDER` or `FOLDER=WEIGHT`.
#[derive(Clone, Debug, PartialEq)]
pub struct Data {
    /// The folder.
    pub folder: PathBuf,
    /// How often it is drawn from, against the other folders' weights.
    pub weight: f64,
}

impl FromStr for Data {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let weighted =
            text.rsplit_once('=').and_then(|(folder, weight)| Some((folder, weight.parse().ok()?)));
        let (folder, weight) = weighted.unwrap_or((text, 1.0));
        Ok(Self { folder: folder.into(), weight })
    }
}

/// How frames, and a published system's pairs, are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Sampling {
    /// Those that change something more often, and small services more than their share.
    #[default]
    Instructive,
    /// Every frame as often as any other, with all of its pairs.
    Even,
}

/// The settings of a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TrainOptions {
    /// The weights to start from.
    pub start: Start,
    /// The system to train. With `None` it is the starting model's, or from an encoder the default.
    pub system: Option<System>,
    /// The folder for `model.sppd`, `last.sppd` and the checkpoint.
    pub out: PathBuf,
    /// What to learn from.
    pub data: Vec<Data>,
    /// How it is drawn.
    pub sampling: Sampling,
    /// What to score on. `model.sppd` is the best by their mean, or without any the last.
    pub dev: Vec<PathBuf>,
    /// The most dialogues of each dev folder to score, evenly spaced.
    pub dev_dialogues: usize,
    /// How many optimizer steps to take. It may be changed when a run resumes.
    pub steps: usize,
    /// About how many tokens a step encodes.
    pub step_tokens: usize,
    /// Into how many parts a step is split, to be computed side by side.
    pub replicas: usize,
    /// The encoder's peak learning rate. The new layers get more.
    pub learning_rate: f64,
    /// The share of the steps, at the end, over which the rate falls to zero.
    pub decay: f64,
    /// How often the previous intent is withheld, so that the model does not just repeat it.
    /// With 1 it is withheld in tracking too.
    pub intent_dropout: f32,
    /// Decides everything that is random.
    pub seed: u64,
    /// After how many steps the model is scored and written.
    pub score_every: usize,
    /// After how long a checkpoint is written.
    pub checkpoint_every: Duration,
    /// Where to train.
    pub device: Device,
    /// How many threads to use, or 0 for one a core.
    pub threads: usize,
}

impl TrainOptions {
    /// Options for a long run from an encoder, or for a short and gentle one from a model.
    pub fn new(start: Start, out: impl Into<PathBuf>) -> Self {
        let is_tuning = matches!(start, Start::Bundled | Start::Model(_));
        Self {
            start,
            system: None,
            sampling: Sampling::Instructive,
            out: out.into(),
            data: Vec::new(),
            dev: Vec::new(),
            dev_dialogues: 200,
            steps: if is_tuning { 150 } else { 5000 },
            step_tokens: 3200,
            replicas: 2,
            learning_rate: if is_tuning { 5e-5 } else { 2e-4 },
            decay: 0.6,
            intent_dropout: 0.2,
            seed: 0,
            score_every: if is_tuning { 50 } else { 500 },
            checkpoint_every: Duration::from_secs(180),
            device: Device::Cpu,
            threads: 0,
        }
    }

    /// Chooses the system, and for SPPD its published rate of intent dropout.
    #[must_use]
    pub fn for_system(self, system: System) -> Self {
        let is_sppd = matches!(system, System::Sppd | System::SppdShared);
        let intent_dropout = if is_sppd { 0.9 } else { self.intent_dropout };
        Self { system: Some(system), intent_dropout, ..self }
    }

    /// The recipe of SPPD's paper: separate encoders, every pair, and a rate of 2e-5 that falls
    /// throughout. The steps come to about three epochs of SGD. The paper starts from
    /// `google-bert/bert-base-uncased`.
    pub fn paper(start: Start, out: impl Into<PathBuf>) -> Self {
        Self {
            sampling: Sampling::Even,
            steps: 75_000,
            step_tokens: 8_000,
            learning_rate: 2e-5,
            decay: 1.0,
            score_every: 5_000,
            ..Self::new(start, out).for_system(System::Sppd)
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        let is_positive = |x: f64| x.is_finite() && x > 0.0;
        let cause = if self.data.is_empty() {
            "there is no training data"
        } else if !self.data.iter().all(|data| is_positive(data.weight))
            || !is_positive(self.learning_rate)
        {
            "weights and the learning rate must be above 0"
        } else if [self.steps, self.step_tokens, self.replicas, self.score_every].contains(&0) {
            "steps, tokens, replicas and the scoring interval must be above 0"
        } else if !(0.0..=1.0).contains(&self.intent_dropout) || !(0.0..=1.0).contains(&self.decay)
        {
            "the intent dropout and the decay must be from 0 to 1"
        } else {
            return Ok(());
        };
        Err(Error::Data(cause.into()))
    }

    /// The learning rate rises for up to 150 steps, holds, and falls to zero.
    pub(super) fn rate(&self, step: usize) -> f64 {
        let rise = (step + 1) as f64 / (self.steps / 10).clamp(1, 150) as f64;
        let fall = (self.steps - step) as f64 / (self.decay * self.steps as f64);
        self.learning_rate * rise.min(fall).min(1.0)
    }
}
