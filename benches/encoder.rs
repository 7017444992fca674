//! Times the encoder against its peers, in turns so that both meet the same noise.
//!
//! `cargo bench --features cli --bench encoder -- training` compares the trainer with burn's stock
//! encoder. `-- inference COMMAND...` compares the encoder with another runtime: the command gets
//! a shape such as `8x48` as its last argument, and prints `{"8x48": MEDIAN_MILLISECONDS}`.

use std::collections::HashMap;
use std::error::Error;
use std::process::Command;
use std::time::{Duration, Instant};

use burn::nn::transformer::{TransformerEncoderConfig, TransformerEncoderInput};
use burn::optim::{AdamWConfig, GradientsParams};
use burn::tensor::{Device, Distribution, Tensor};
use sppd_dst::train::{Progress, Start, TrainOptions, train};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Sequences, and tokens in each.
const SHAPES: [[usize; 2]; 4] = [[1, 48], [1, 80], [1, 224], [32, 80]];
const ROUNDS: usize = 3;

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The median milliseconds of `work`, over two seconds or at least three runs.
fn time(mut work: impl FnMut() -> Outcome) -> Outcome<f64> {
    work()?;
    let (mut times, began) = (Vec::new(), Instant::now());
    while times.len() < 3 || began.elapsed() < Duration::from_secs(2) {
        let start = Instant::now();
        work()?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    Ok(median(times))
}

fn inference(peer: &[String]) -> Outcome {
    let encode = sppd_dst::bare_encoder(0)?;
    for [sequences, tokens] in SHAPES {
        let (shape, mut ours, mut theirs) =
            (format!("{sequences}x{tokens}"), Vec::new(), Vec::new());
        for _ in 0..if peer.is_empty() { 1 } else { ROUNDS } {
            ours.push(time(|| Ok(encode(sequences, tokens)?))?);
            if let [program, arguments @ ..] = peer {
                let output = Command::new(program).args(arguments).arg(&shape).output()?;
                let times: HashMap<String, f64> = serde_json::from_slice(&output.stdout)?;
                theirs.push(*times.get(&shape).ok_or("the peer printed another shape")?);
            }
        }
        let ours = median(ours);
        print!("{shape:>6}: {ours:7.2} ms");
        if !theirs.is_empty() {
            let theirs = median(theirs);
            print!(", peer {theirs:7.2} ms, {:.2} times as fast", theirs / ours);
        }
        println!();
    }
    Ok(())
}

/// Tokens a second for burn's encoder of the same shape, without dropout, inputs or heads.
fn stock_training() -> Outcome<f64> {
    let (device, shape) = (Device::flex().autodiff(), [40, 80, 384]);
    let config = TransformerEncoderConfig::new(384, 1536, 12, 6).with_dropout(0.0);
    let (mut encoder, mut optimizer) = (config.init(&device), AdamWConfig::new().init());
    let x = Tensor::<3>::random(shape, Distribution::Default, &device);
    let milliseconds = time(|| {
        let loss = (encoder.forward(TransformerEncoderInput::new(x.clone())) * x.clone()).mean();
        let gradients = GradientsParams::from_grads(loss.backward(), &encoder);
        encoder = optimizer.step(1e-5, encoder.clone(), gradients);
        Ok(())
    })?;
    Ok((shape[0] * shape[1]) as f64 / milliseconds * 1e3)
}

/// Tokens a second for whole steps of the trainer, from drawing frames to the new weights.
fn our_training() -> Outcome<f64> {
    let out = tempfile::tempdir()?;
    let mut options = TrainOptions::new(Start::Bundled, out.path());
    options.data.push("weights/recipe/written/home".parse()?);
    options.steps = 9;
    let (mut rates, mut since) = (Vec::new(), Instant::now());
    train(&options, |progress| {
        if let Progress::Stepped { tokens, .. } = progress {
            rates.push(tokens as f64 / since.elapsed().as_secs_f64());
        }
        since = Instant::now();
    })?;
    Ok(median(rates))
}

/// The allocator of the `sppd-dst` command, for both sides.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Outcome {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|a| a != "--bench").collect();
    let (section, peer) = arguments.split_first().map_or(("", &[][..]), |(a, rest)| (a, rest));
    if section != "training" {
        inference(peer)?;
    }
    if section != "inference" {
        let (ours, stock) = (our_training()?, stock_training()?);
        println!(
            "training: {ours:.0} tokens/s, stock {stock:.0}, {:.2} times as fast",
            ours / stock
        );
    }
    Ok(())
}
