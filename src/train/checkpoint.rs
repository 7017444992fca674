//! A run's output folder. Every file in it is replaced whole or not at all.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Sampling, Start, TrainOptions, pretrained};
use crate::error::InFile;
use crate::model::bert::BERT;
use crate::model::file::ModelFile;
use crate::model::published::encoder_names;
use crate::{Error, Result, System, json};

const CHECKPOINT: &str = "checkpoint.sppd";

/// What makes two runs the same run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Recipe {
    start: Start,
    system: Option<System>,
    #[serde(default)]
    sampling: Sampling,
    data: u32,
    step_tokens: usize,
    replicas: usize,
    learning_rate: f64,
    intent_dropout: f32,
    seed: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Status {
    recipe: Recipe,
    pub step: usize,
    /// The dev score of `model.sppd`.
    best: f64,
}

/// Float weights with the optimizer's moments, and how far they have come.
pub(super) struct Checkpoint {
    pub file: ModelFile,
    pub status: Status,
}

pub(super) struct Folder {
    path: PathBuf,
    /// Keeps a second run out.
    _lock: File,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        std::fs::create_dir_all(path).in_file(path)?;
        let lock = File::create(path.join(".lock")).in_file(path)?;
        lock.try_lock().map_err(|_| Error::Data("another run is using it".into())).in_file(path)?;
        Ok(Self { path: path.to_owned(), _lock: lock })
    }

    pub fn model_path(&self) -> PathBuf {
        self.path.join("model.sppd")
    }

    /// The folder's checkpoint, or else the start of a run. `data` is a checksum of its data.
    pub fn resume(&self, options: &TrainOptions, data: u32) -> Result<Checkpoint> {
        let TrainOptions { step_tokens, replicas, learning_rate, intent_dropout, seed, .. } =
            *options;
        let recipe = Recipe {
            start: options.start.clone(),
            system: options.system,
            sampling: options.sampling,
            data,
            step_tokens,
            replicas,
            learning_rate,
            intent_dropout,
            seed,
        };
        let path = self.path.join(CHECKPOINT);
        let taken =
            |by: &str| Err(Error::Data(format!("it is from {by}; choose another output folder")));
        if !path.exists() {
            if self.model_path().exists() {
                return taken("a run that left no checkpoint").in_file(&self.model_path());
            }
            let checkpoint = Checkpoint {
                file: adapted(start(&options.start)?, options),
                status: Status { recipe, step: 0, best: 0.0 },
            };
            // So that a model in the folder always has a checkpoint beside it.
            self.save_checkpoint(checkpoint.file.clone(), &checkpoint.status)?;
            return Ok(checkpoint);
        }
        let mut file = ModelFile::read(&path)?;
        let status: Status =
            json::convert(file.config.training.take().unwrap_or_default()).in_file(&path)?;
        if status.recipe != recipe {
            return taken("a run with other data or options").in_file(&path);
        }
        Ok(Checkpoint { file, status })
    }

    pub fn save_checkpoint(&self, mut file: ModelFile, status: &Status) -> Result<()> {
        file.config.training = Some(serde_json::to_value(status).map_err(std::io::Error::from)?);
        self.write(&self.path.join(CHECKPOINT), &file.to_bytes()?)
    }

    /// Writes `last.sppd`, and `model.sppd` if no model before it scored higher.
    pub fn save_model(&self, model: &ModelFile, score: f64, status: &mut Status) -> Result<()> {
        let bytes = model.to_bytes()?;
        if score >= status.best {
            self.write(&self.model_path(), &bytes)?;
            status.best = score;
        }
        self.write(&self.path.join("last.sppd"), &bytes)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        // One name will do under the lock, and a kill then leaves at most one stray file.
        let partial = self.path.join(".partial");
        let mut file = File::create(&partial).in_file(&partial)?;
        file.write_all(bytes).and_then(|()| file.sync_all()).in_file(&partial)?;
        std::fs::rename(&partial, path).in_file(path)
    }
}

/// A starting model as the system to be trained. Separate encoders all start as its one.
fn adapted(mut file: ModelFile, options: &TrainOptions) -> ModelFile {
    let system = options.system.unwrap_or(file.config.system);
    if system == System::Sppd && file.config.system != system {
        let encoder: Vec<_> = file
            .weights
            .extract_if(.., |name, _| name.starts_with(BERT) && name != crate::model::bert::WORDS)
            .collect();
        for prefix in encoder_names(system) {
            let copies = encoder
                .iter()
                .map(|(name, matrix)| (name.replacen(BERT, &prefix, 1), matrix.clone()));
            file.weights.extend(copies);
        }
    }
    file.config.system = system;
    file.config.never_sees_intent = options.intent_dropout == 1.0;
    file
}

fn start(start: &Start) -> Result<ModelFile> {
    match start {
        #[cfg(feature = "bundled")]
        Start::Bundled => ModelFile::from_bytes(&crate::model::bundled_bytes()),
        #[cfg(not(feature = "bundled"))]
        Start::Bundled => Err(Error::Data("this build lacks the `bundled` feature".into())),
        Start::Model(path) => ModelFile::read(path),
        Start::Folder(path) => pretrained::from_folder(path),
        Start::Hub(name) => pretrained::from_hub(name),
    }
}
