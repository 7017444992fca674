//! Folders of labelled dialogues: reading them, predicting them and scoring the predictions.
//!
//! A folder holds `schema.json`, and `dialogues_*.json` in the format of the Schema-Guided
//! Dialogue data set or `transcripts_*.json` in a shorter one. `docs/training.md` has both.

mod calibration;
mod gold;
pub(crate) mod labels;
mod metrics;
mod mistakes;
mod predict;
pub(crate) mod sgd;
mod transcript;

use std::path::{Path, PathBuf};

pub use calibration::Calibration;
pub use metrics::{Matching, Metrics, Report};
pub use mistakes::Mistake;
pub use predict::{PredictOptions, Predictions};
use sgd::Dialogue;

use crate::error::InFile;
use crate::{Error, Result, Schema, json};

pub(crate) struct DialogueFile {
    pub path: PathBuf,
    pub dialogues: Vec<Dialogue>,
}

/// The schema and the dialogues of one folder.
pub struct Corpus {
    schema: Schema,
    pub(crate) files: Vec<DialogueFile>,
}

impl Corpus {
    /// Reads a folder.
    ///
    /// # Errors
    ///
    /// [`Error::File`] if it has no dialogues, or one of its files is missing or malformed.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        let sgd = json_files(folder, "dialogues")?;
        let schema = Schema::from_path(folder.join("schema.json"))?;
        let mut files = Vec::new();
        for path in sgd {
            files.push(DialogueFile { dialogues: json::read(&path, json::parse)?, path });
        }
        for path in json_files(folder, "transcripts")? {
            let dialogues = json::read(&path, |text| transcript::dialogues(&schema, text))?;
            files.push(DialogueFile { dialogues, path });
        }
        if files.is_empty() {
            let cause = "there is no dialogues_*.json or transcripts_*.json in it";
            return Err(Error::Data(cause.into())).in_file(folder);
        }
        Ok(Self { schema, files })
    }

    /// The folder's schema.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// How many dialogues there are.
    pub fn dialogue_count(&self) -> usize {
        self.files.iter().map(|file| file.dialogues.len()).sum()
    }

    /// Keeps the first dialogue of every `stride`.
    #[must_use]
    pub fn thinned(mut self, stride: usize) -> Self {
        let mut keep = (0..).map(|position| position % stride.max(1) == 0);
        for file in &mut self.files {
            file.dialogues.retain(|_| keep.next() == Some(true));
        }
        self
    }

    /// Each dialogue, with its file.
    pub(crate) fn dialogues(&self) -> impl Iterator<Item = (&Path, &Dialogue)> {
        self.files.iter().flat_map(|file| file.dialogues.iter().map(|d| (file.path.as_path(), d)))
    }
}

/// The files of a folder whose names are `{prefix}*.json`, in order.
pub(crate) fn json_files(folder: &Path, prefix: &str) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(folder).in_file(folder)? {
        let entry = entry.in_file(folder)?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if name.starts_with(prefix) && name.ends_with(".json") {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}
