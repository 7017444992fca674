//! The neural backend: one BERT encoder, a system's inputs and heads, and the model file.

#[cfg(feature = "cli")]
pub(crate) mod bare;
pub(crate) mod bert;
mod cache;
mod device;
pub(crate) mod file;
pub(crate) mod lexicon;
pub(crate) mod logit;
pub(crate) mod matrix;
mod migrate;
pub(crate) mod one_pass;
pub(crate) mod ops;
pub(crate) mod params;
pub(crate) mod passage;
pub(crate) mod proposals;
pub(crate) mod published;
mod system;
mod windows;

use std::fmt;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

pub use device::Device;
use file::ModelFile;
use lexicon::Lexicon;
use one_pass::{Network, OnePass};
use params::{Stored, take_matrix};
use published::{Published, Scorer};
pub use system::System;

use crate::error::InFile;
use crate::{Error, Evidence, Frame, NluBackend, Result, Service};

/// How many frames share a pass on a GPU. On a CPU each has its own, which keeps its rows in
/// cache and its result the same to the bit, alone or in a batch.
const GPU_BATCH: usize = 32;

/// A trained model: the [`NluBackend`] that most trackers use.
///
/// Load it once. Clones are cheap, may be used from any thread, and share the weights and each
/// service's encoding, which is made when the service first comes up and freed some time after
/// its [`Schema`](crate::Schema) is dropped.
#[derive(Clone)]
pub struct Model {
    backend: Arc<dyn NluBackend>,
    threads: Arc<rayon::ThreadPool>,
    system: System,
}

impl Model {
    /// The model that is built into the crate. It needs no file and no network.
    ///
    /// # Errors
    ///
    /// [`Error::Device`] if the process cannot start threads.
    #[cfg(feature = "bundled")]
    pub fn bundled() -> Result<Self> {
        Self::options().bundled()
    }

    /// Loads a model file that the trainer wrote.
    ///
    /// # Errors
    ///
    /// [`Error::File`], around the cause.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        Self::options().load_path(path)
    }

    /// Loads the bytes of a model file.
    ///
    /// # Errors
    ///
    /// [`Error::Model`] if they are damaged, or from a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::options().load_bytes(bytes)
    }

    /// Chooses a device or a number of threads before loading.
    pub fn options() -> ModelOptions {
        ModelOptions::default()
    }

    /// Which system the model is.
    pub fn system(&self) -> System {
        self.system
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let threads = self.threads.current_num_threads();
        f.debug_struct("Model")
            .field("system", &self.system)
            .field("threads", &threads)
            .finish_non_exhaustive()
    }
}

impl NluBackend for Model {
    fn read(&self, frames: &[Frame<'_>]) -> Result<Vec<Evidence>> {
        self.threads.install(|| self.backend.read(frames))
    }

    fn rank(&self, utterance: &str, services: &[&Arc<Service>]) -> Result<Option<Vec<f32>>> {
        self.threads.install(|| self.backend.rank(utterance, services))
    }
}

/// How to run a [`Model`].
///
/// ```
/// # #[cfg(feature = "bundled")] {
/// use sppd_dst::{Device, Model};
///
/// let model = Model::options().device(Device::Auto).threads(1).bundled()?;
/// # }
/// # Ok::<(), sppd_dst::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ModelOptions {
    device: Device,
    threads: Option<NonZeroUsize>,
}

impl ModelOptions {
    /// Where the model runs. The default is the CPU.
    #[must_use]
    pub fn device(self, device: Device) -> Self {
        Self { device, ..self }
    }

    /// How many threads the model and its clones work on. The default, or 0, is one a core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: NonZeroUsize::new(threads), ..self }
    }

    /// As [`Model::bundled`].
    ///
    /// # Errors
    ///
    /// [`Error::Device`] if the device is not there.
    #[cfg(feature = "bundled")]
    pub fn bundled(self) -> Result<Model> {
        let file = ModelFile::from_bytes(&bundled_bytes())?;
        self.load(file)
    }

    /// As [`Model::from_path`].
    ///
    /// # Errors
    ///
    /// Also [`Error::Device`], if the device is not there.
    pub fn load_path(self, path: impl AsRef<Path>) -> Result<Model> {
        let path = path.as_ref();
        self.device.open()?;
        self.load(ModelFile::read(path)?).in_file(path)
    }

    /// As [`Model::from_bytes`].
    ///
    /// # Errors
    ///
    /// Also [`Error::Device`], if the device is not there.
    pub fn load_bytes(self, bytes: &[u8]) -> Result<Model> {
        self.load(ModelFile::from_bytes(bytes)?)
    }

    pub(crate) fn load(self, file: ModelFile) -> Result<Model> {
        let device = self.device.open()?;
        let threads = thread_pool(self.threads.map_or(0, NonZeroUsize::get))?;
        let ModelFile { config, tokenizer, mut weights } = file;
        let words = take_matrix(
            &mut weights,
            bert::WORDS,
            [config.encoder.vocab_size, config.encoder.hidden_size],
        )?;
        let batch = if device == burn::tensor::Device::flex() { 1 } else { GPU_BATCH };
        let system = config.system;
        let backend = threads.install(|| -> Result<Arc<dyn NluBackend>> {
            let lexicon = || Lexicon::new(&tokenizer, words);
            let params = &mut Stored { weights, device: &device };
            // The tokenizer takes about as long to load as the weights.
            Ok(if system == System::OnePass {
                let (lexicon, network) =
                    rayon::join(lexicon, || Network::new(&config.encoder, params));
                Arc::new(OnePass::new(&config, network?, lexicon?, batch))
            } else {
                let (lexicon, scorer) = rayon::join(lexicon, || Scorer::new(&config, params));
                Arc::new(Published::new(config, scorer?, lexicon?))
            })
        })?;
        Ok(Model { backend, threads: Arc::new(threads), system })
    }
}

/// A pool of so many threads, or with 0 of one a core.
pub(crate) fn thread_pool(threads: usize) -> Result<rayon::ThreadPool> {
    let builder = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .thread_name(|n| format!("sppd-dst-{n}"));
    builder.build().map_err(|cause| Error::Device(cause.to_string()))
}

/// The bundled model's file, which is split so that each crate is small enough to publish.
#[cfg(feature = "bundled")]
pub(crate) fn bundled_bytes() -> Vec<u8> {
    [sppd_dst_weights_1::BYTES, sppd_dst_weights_2::BYTES, sppd_dst_weights_3::BYTES].concat()
}
