//! `sppd-dst train`.

use std::path::PathBuf;
use std::time::Instant;

use clap::{Args, ValueEnum};
use sppd_dst::train::{Data, Progress, Start, TrainOptions, train};
use sppd_dst::{Result, System};

use crate::{Hardware, progress_bar};

/// After how many steps a line is logged.
const LOG_EVERY: usize = 25;

#[derive(Clone, Copy, ValueEnum)]
enum Preset {
    /// SPPD's paper: six BERT-base encoders, every pair, three epochs of SGD
    Paper,
}

#[derive(Args)]
#[command(args_override_self = true)]
pub struct Train {
    /// Folders of labelled dialogues, each as FOLDER or FOLDER=WEIGHT
    #[arg(required = true)]
    data: Vec<Data>,
    /// The folder for model.sppd and the checkpoint; a run in it is resumed
    #[arg(long)]
    out: PathBuf,
    /// `bundled`, a model file, or a BERT or RoBERTa encoder's folder or name on the Hugging Face
    /// hub [default: bundled]
    #[arg(long)]
    from: Option<String>,
    /// one-pass, sppd, sppd-shared or golomb [default: the model's, or one-pass]
    #[arg(long)]
    system: Option<System>,
    /// Take the other options' defaults from a recipe
    #[arg(long, value_enum)]
    preset: Option<Preset>,
    /// A folder to score on; may be repeated
    #[arg(long, value_name = "DIR")]
    dev: Vec<PathBuf>,
    /// The most dialogues of each dev folder to score [default: 200]
    #[arg(long, value_name = "N")]
    dev_dialogues: Option<usize>,
    /// Optimizer steps [default: 150 from a model, 5000 from an encoder]
    #[arg(long, value_name = "N")]
    steps: Option<usize>,
    /// Tokens in a step [default: 3200]
    #[arg(long, value_name = "N")]
    step_tokens: Option<usize>,
    /// Parts of a step that are computed side by side [default: 2]
    #[arg(long, value_name = "N")]
    replicas: Option<usize>,
    /// The encoder's peak rate [default: 5e-5 from a model, 2e-4 from an encoder]
    #[arg(long, value_name = "RATE")]
    learning_rate: Option<f64>,
    /// The share of the steps over which the rate falls to zero [default: 0.6]
    #[arg(long, value_name = "SHARE")]
    decay: Option<f64>,
    /// How often the previous intent is withheld [default: 0.2, or 0.9 for SPPD]
    #[arg(long, value_name = "RATE")]
    intent_dropout: Option<f32>,
    /// Steps between dev scores [default: 50 from a model, 500 from an encoder]
    #[arg(long, value_name = "N")]
    score_every: Option<usize>,
    /// Decides everything that is random
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    hardware: Hardware,
}

/// Totals since the last logged line.
struct Window {
    since: Instant,
    loss: f32,
    frames: usize,
    tokens: usize,
}

impl Window {
    fn new() -> Self {
        Self { since: Instant::now(), loss: 0.0, frames: 0, tokens: 0 }
    }

    fn summary(&self) -> String {
        let rate = |count: usize| count as f32 / self.since.elapsed().as_secs_f32();
        let loss = self.loss / self.frames as f32;
        format!(
            "loss {loss:.3}, {:.1} frames/s, {:.0} tokens/s",
            rate(self.frames),
            rate(self.tokens)
        )
    }
}

impl Train {
    fn options(self) -> TrainOptions {
        let start = |default| Start::named(self.from.as_deref().unwrap_or(default));
        let mut options = match self.preset {
            Some(Preset::Paper) => {
                TrainOptions::paper(start("google-bert/bert-base-uncased"), self.out)
            }
            None => TrainOptions::new(start("bundled"), self.out),
        };
        if let Some(system) = self.system {
            options = options.for_system(system);
        }
        (options.data, options.dev, options.seed) = (self.data, self.dev, self.seed);
        (options.device, options.threads) =
            (self.hardware.device, self.hardware.threads.unwrap_or(0));
        options.dev_dialogues = self.dev_dialogues.unwrap_or(options.dev_dialogues);
        options.steps = self.steps.unwrap_or(options.steps);
        options.step_tokens = self.step_tokens.unwrap_or(options.step_tokens);
        options.replicas = self.replicas.unwrap_or(options.replicas);
        options.learning_rate = self.learning_rate.unwrap_or(options.learning_rate);
        options.decay = self.decay.unwrap_or(options.decay);
        options.intent_dropout = self.intent_dropout.unwrap_or(options.intent_dropout);
        options.score_every = self.score_every.unwrap_or(options.score_every);
        options
    }

    pub fn run(self) -> Result<()> {
        let options = self.options();
        let (bar, mut window) = (progress_bar(options.steps), Window::new());
        let log = |line: String| bar.suspend(|| eprintln!("{line}"));
        let model = train(&options, |progress| match progress {
            Progress::Started { step } => {
                log(format!("starting after step {step} of {}", options.steps));
                bar.set_position(step as u64);
                bar.reset_eta();
                window = Window::new();
            }
            Progress::Stepped { step, loss, frames, tokens } => {
                window.loss += loss * frames as f32;
                window.frames += frames;
                window.tokens += tokens;
                bar.set_position(step as u64);
                if step.is_multiple_of(LOG_EVERY) {
                    log(format!("step {step}: {}", window.summary()));
                    window = Window::new();
                }
            }
            Progress::Scored { step, folder, metrics } => {
                let (joint, intent) = (metrics.joint_goal, metrics.intent);
                log(format!(
                    "step {step}: {}: joint goal {joint:.1}, intent {intent:.1}",
                    folder.display()
                ));
                window = Window::new();
            }
            _ => {}
        })?;
        bar.finish_and_clear();
        println!("{}", model.display());
        Ok(())
    }
}
