//! The `sppd-dst` command.

mod eval;
mod predict;
mod track;
mod train;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser};
use indicatif::{ProgressBar, ProgressStyle};
use sppd_dst::{Device, Error, Model, Result};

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
    /// A model file [default: the bundled model]
    #[arg(long, value_name = "PATH")]
    model: Option<PathBuf>,
    #[command(flatten)]
    hardware: Hardware,
}

impl ModelArgs {
    fn load(&self) -> Result<Model> {
        let options = Model::options()
            .device(self.hardware.device)
            .threads(self.hardware.threads.unwrap_or(0));
        self.model.as_ref().map_or_else(|| options.bundled(), |path| options.load_path(path))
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
