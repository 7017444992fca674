//! Training and fine-tuning.
//!
//! ```no_run
//! use sppd_dst::train::{Start, TrainOptions, train};
//!
//! let mut options = TrainOptions::new(Start::Bundled, "my-model");
//! options.data.push("my-dialogues".parse()?);
//! let model_path = train(&options, |progress| eprintln!("{progress:?}"))?;
//! # Ok::<(), sppd_dst::Error>(())
//! ```

mod augment;
mod checkpoint;
mod fit;
mod learner;
mod one_pass;
mod options;
mod pretrained;
mod published;
mod sampler;
mod shard;

use std::path::PathBuf;
use std::time::Instant;

use rayon::prelude::*;

use checkpoint::{Checkpoint, Folder};
use learner::Learner;
pub use options::{Data, Sampling, Start, TrainOptions};
use published::Relations;
use sampler::Sampler;
use shard::Assignment;

use crate::corpus::{Corpus, Matching, Metrics, PredictOptions};
use crate::model::file::ModelFile;
use crate::model::thread_pool;
use crate::{Model, Result, System, Tracker};

/// News from a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Progress {
    /// The data is read, and training starts or resumes after this many steps.
    Started {
        /// The steps done before.
        step: usize,
    },
    /// A step is done.
    Stepped {
        /// The steps done so far.
        step: usize,
        /// The mean loss of its frames.
        loss: f32,
        /// How many frames it learned from.
        frames: usize,
        /// How many tokens it encoded.
        tokens: usize,
    },
    /// The quantized model was scored on a dev folder.
    Scored {
        /// The steps done so far.
        step: usize,
        /// The folder.
        folder: PathBuf,
        /// Its fuzzy metrics.
        metrics: Metrics,
    },
}

/// Trains a model, and returns the path of its file.
///
/// If the output folder holds a checkpoint of the same run, training resumes from it, and ends
/// with the same weights as a run that never stopped.
///
/// # Errors
///
/// [`Error::File`](crate::Error::File) for bad data, a bad starting model, a checkpoint of another
/// run, or a failed write; [`Error::Data`](crate::Error::Data) for bad options.
pub fn train(options: &TrainOptions, mut report: impl FnMut(Progress)) -> Result<PathBuf> {
    options.check()?;
    let device = options.device.open()?;
    let sampler = Sampler::new(&options.data, options.sampling)?;
    let open = |folder| {
        let corpus = Corpus::open(folder)?;
        let stride = corpus.dialogue_count().div_ceil(options.dev_dialogues.max(1));
        Ok(corpus.thinned(stride))
    };
    let dev: Vec<Corpus> = options.dev.iter().map(open).collect::<Result<_>>()?;
    let folder = Folder::open(&options.out)?;
    let Checkpoint { file, mut status } = folder.resume(options, sampler.fingerprint())?;
    let mut learner = Learner::new(file, status.step, options.seed, device)?;

    let system = learner.config().system;
    let relations = match system {
        System::Sppd | System::SppdShared => Relations::new(sampler.corpora())?,
        _ => Relations::default(),
    };

    // Replicas that each keep to their own threads beat one pool that splits every operation.
    let threads = thread_pool(options.threads)?;
    let each = (threads.current_num_threads() / options.replicas).max(1);
    let pools: Vec<_> = (0..options.replicas).map(|_| thread_pool(each)).collect::<Result<_>>()?;
    let mut saved = Instant::now();
    report(Progress::Started { step: status.step });
    while status.step < options.steps {
        let products = threads.install(|| learner.products())?;
        let run = |(replica, pool): (usize, &rayon::ThreadPool)| {
            let seed =
                options.seed.rotate_left(40) ^ (status.step * options.replicas + replica) as u64;
            let assignment = Assignment {
                learner: &learner,
                products: &products,
                sampler: &sampler,
                options,
                seed,
            };
            pool.install(|| match system {
                System::OnePass => one_pass::learn(assignment),
                _ => published::learn(assignment, &relations),
            })
        };
        let shards = threads
            .install(|| pools.par_iter().enumerate().map(run).collect::<Result<Vec<_>>>())?;
        let frames: usize = shards.iter().map(|shard| shard.frames).sum();
        let tokens = shards.iter().map(|shard| shard.tokens).sum();
        let loss = shards.iter().map(|shard| shard.loss).sum::<f32>() / frames as f32;
        let gradients = shards.into_iter().map(|shard| shard.gradients).collect();
        threads.install(|| learner.step(gradients, frames, options.rate(status.step)))?;
        status.step += 1;
        let step = status.step;
        report(Progress::Stepped { step, loss, frames, tokens });

        let is_scoring = step == options.steps || step.is_multiple_of(options.score_every);
        if is_scoring {
            let model = learner.model()?;
            let score = score(&model, &dev, options, step, &mut report)?;
            folder.save_model(&model, score, &mut status)?;
        }
        if is_scoring || saved.elapsed() >= options.checkpoint_every {
            folder.save_checkpoint(learner.checkpoint()?, &status)?;
            saved = Instant::now();
        }
    }
    Ok(folder.model_path())
}

/// The mean joint goal accuracy on the dev folders.
fn score(
    file: &ModelFile,
    dev: &[Corpus],
    options: &TrainOptions,
    step: usize,
    report: &mut impl FnMut(Progress),
) -> Result<f64> {
    let model =
        Model::options().device(options.device).threads(options.threads).load(file.clone())?;
    let mut score = 0.0;
    for (corpus, folder) in dev.iter().zip(&options.dev) {
        let tracker = Tracker::new(model.clone(), corpus.schema().clone())
            .with_policy(model.system().policy());
        let predictions = corpus.predict(&tracker, PredictOptions::default(), |_| {})?;
        let metrics = corpus.score(&predictions, None, Matching::Fuzzy)?.all;
        score += metrics.joint_goal / dev.len() as f64;
        report(Progress::Scored { step, folder: folder.clone(), metrics });
    }
    Ok(score)
}
