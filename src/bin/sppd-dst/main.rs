//! The `sppd-dst` command.

mod ablate;
mod eval;
mod predict;
mod track;
mod train;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser};
use indicatif::{ProgressBar, ProgressStyle};
use sppd_dst::{Device, Ensemble, Error, Model, Result, Schema, Tracker};

/// Training frees and takes large blocks all the time, which this allocator keeps at hand.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Offline dialogue state tracking for services that you describe in plain words.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Track a folder of dialogues and write predictions in the official SGD format
    Predict(predict::Predict),
    /// Track a folder of labelled dialogues and print the DSTC8 metrics
    Eval(eval::Eval),
    /// Score a model with SPPD's rules added one by one, as in the paper's table
    Ablate(ablate::Ablate),
    /// Track a dialogue: live on a terminal, or as JSON Lines on a pipe
    Track(track::Track),
    /// Train a model, or fine-tune one
    Train(train::Train),
}

#[derive(Args)]
struct Hardware {
    /// Where to run: cpu, ndarray, wgpu or auto
    #[arg(long, default_value = "cpu")]
    device: Device,
    /// How many threads to use [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

#[derive(Args)]
struct ModelArgs {
    /// `bundled` or a model file; repeat it to average several
    #[arg(long, value_name = "PATH", default_value = "bundled")]
    model: Vec<PathBuf>,
    #[command(flatten)]
    hardware: Hardware,
}

impl ModelArgs {
    /// A tracker with the first model's own policy.
    fn tracker(&self, schema: Schema) -> Result<Tracker> {
        let options = Model::options()
            .device(self.hardware.device)
            .threads(self.hardware.threads.unwrap_or(0));
        let load = |path: &PathBuf| {
            if path == "bundled" { options.bundled() } else { options.load_path(path) }
        };
        let first = load(&self.model[0])?;
        let policy = first.system().policy();
        let add = |all: Ensemble, path| load(path).map(|model| all.and(model));
        let backend = self.model[1..].iter().try_fold(Ensemble::new(first), add)?;
        Ok(Tracker::new(backend, schema).with_policy(policy))
    }
}

/// A bar on standard error, drawn only on a terminal.
fn progress_bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left {msg}");
    ProgressBar::new(length as u64).with_style(style.expect("the template is valid"))
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Predict(command) => command.run(),
        Command::Eval(command) => command.run(),
        Command::Ablate(command) => command.run(),
        Command::Track(command) => command.run(),
        Command::Train(command) => command.run(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(Error::Io(cause)) if cause.kind() == std::io::ErrorKind::BrokenPipe => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
