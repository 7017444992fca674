//! The trainer, on a tiny random encoder.

use std::path::Path;

use sppd_dst::corpus::{Corpus, Matching, PredictOptions};
use sppd_dst::train::{Data, Progress, Start, TrainOptions, train};
use sppd_dst::*;

use crate::support::{assert_fails, folder, repository};

fn options(out: &Path, steps: usize) -> TrainOptions {
    let mut options = TrainOptions::new(Start::Folder(repository("tests/fixtures/tiny-bert")), out);
    options.data.push(Data { folder: repository("tests/fixtures/evening"), weight: 1.0 });
    (options.steps, options.step_tokens, options.learning_rate) = (steps, 2400, 2e-3);
    options
}

#[test]
fn it_learns_its_data_and_the_saved_model_tracks_it() {
    let out = folder(&[]);
    let mut options = options(out.path(), 200);
    options.dev.push(repository("tests/fixtures/evening"));
    let mut reported = 0.0;
    let path = train(&options, |progress| {
        if let Progress::Scored { metrics, .. } = progress {
            reported = metrics.joint_goal.max(reported);
        }
    });
    let corpus = Corpus::open(&options.dev[0]).unwrap();
    let tracker = Tracker::new(Model::from_path(path.unwrap()).unwrap(), corpus.schema().clone());
    let predictions = corpus.predict(&tracker, PredictOptions::default(), |_| {}).unwrap();
    let metrics = corpus.score(&predictions, None, Matching::Fuzzy).unwrap().all;
    assert!(metrics.joint_goal > 90.0 && metrics.intent > 90.0, "{metrics:?}");
    assert_eq!(metrics.joint_goal, reported);
}

#[test]
fn a_run_that_is_killed_and_resumed_ends_with_the_same_weights() {
    let (whole, broken) = (folder(&[]), folder(&[]));
    let mut interrupted = options(broken.path(), 8);
    interrupted.checkpoint_every = std::time::Duration::ZERO;
    let kill = |progress| assert!(!matches!(progress, Progress::Stepped { step: 5, .. }), "killed");
    assert!(std::panic::catch_unwind(|| train(&interrupted, kill)).is_err());
    let mut resumed_after = None;
    let resumed = train(&interrupted, |progress| {
        if let Progress::Started { step } = progress {
            resumed_after = Some(step);
        }
    });
    assert_eq!(resumed_after, Some(4));
    let read = |path: Result<_>| std::fs::read::<std::path::PathBuf>(path.unwrap()).unwrap();
    assert!(read(resumed) == read(train(&options(whole.path(), 8), |_| {})));

    interrupted.seed += 1;
    assert_fails(train(&interrupted, |_| {}), &["checkpoint.sppd", "other data or options"]);
}

#[test]
fn it_trains_on_the_other_devices_too() {
    let devices =
        [(Device::NdArray, cfg!(feature = "ndarray")), (Device::Wgpu, cfg!(feature = "wgpu"))];
    let losses = |device| {
        let (out, mut losses) = (folder(&[]), Vec::new());
        let mut options = options(out.path(), 3);
        (options.device, options.step_tokens) = (device, 600);
        let note = |progress| {
            if let Progress::Stepped { loss, .. } = progress {
                losses.push(loss);
            }
        };
        train(&options, note).unwrap();
        losses
    };
    let on_cpu = losses(Device::Cpu);
    assert_eq!(on_cpu.len(), 3);
    for (device, _) in devices.into_iter().filter(|&(_, is_built)| is_built) {
        for (found, expected) in losses(device).iter().zip(&on_cpu) {
            assert!(
                (found - expected).abs() < 0.03 * expected,
                "{device:?}: {found} against {expected}"
            );
        }
    }
}

#[test]
fn bad_labels_and_a_taken_folder_are_refused() {
    let out = folder(&[("model.sppd", "precious")]);
    let mut options = options(out.path(), 1);
    assert_fails(train(&options, |_| {}), &["model.sppd", "another output folder"]);
    let transcripts = r#"[{"id": "t", "turns": [{"user": "a sledge", "service": "taxi", "set": {"car": "sledge"}}]}]"#;
    let data = folder(&[
        ("schema.json", include_str!("../../examples/data/evening.json")),
        ("transcripts.json", transcripts),
    ]);
    options.data[0].folder = data.path().into();
    assert_fails(train(&options, |_| {}), &["transcripts.json", "`t`, turn 0", "sledge"]);
}
