//! SPPD and GOLOMB, on tiny random encoders.

use std::path::PathBuf;

use sppd_dst::corpus::{Corpus, Matching, Metrics, PredictOptions};
use sppd_dst::train::{Data, Start, TrainOptions, train};
use sppd_dst::*;
use tempfile::TempDir;

use crate::properties::assert_sourced;
use crate::support::{ODD_TEXTS, folder, repository, values};

/// Each rule of SPPD is needed once: retrieval for the name, and carryover for the city.
const OUTING: &str = "tests/fixtures/outing";

fn options(system: System, encoder: &str, out: &TempDir, steps: usize) -> TrainOptions {
    let start = Start::Folder(repository("tests/fixtures").join(encoder));
    let mut options = TrainOptions::new(start, out.path()).for_system(system);
    options.data.push(Data { folder: repository(OUTING), weight: 1.0 });
    (options.steps, options.step_tokens, options.learning_rate) = (steps, 2400, 3e-3);
    options
}

fn trained(system: System, encoder: &str, steps: usize) -> Model {
    let out = folder(&[]);
    let path: PathBuf = train(&options(system, encoder, &out, steps), |_| {}).unwrap();
    let model = Model::from_path(path).unwrap();
    assert_eq!(model.system(), system);
    model
}

fn tracker(backend: impl NluBackend + 'static, system: System) -> Tracker {
    let schema = Schema::from_path(repository(OUTING).join("schema.json")).unwrap();
    Tracker::new(backend, schema).with_policy(system.policy())
}

fn score(tracker: &Tracker) -> Metrics {
    let corpus = Corpus::open(repository(OUTING)).unwrap();
    let predictions = corpus.predict(tracker, PredictOptions::default(), |_| {}).unwrap();
    corpus.score(&predictions, None, Matching::Exact).unwrap().all
}

#[track_caller]
fn assert_all_right(metrics: &Metrics) {
    let Metrics { intent, requested_f1, joint_goal, .. } = *metrics;
    assert_eq!([intent, requested_f1, joint_goal], [100.0; 3]);
}

#[test]
fn sppd_learns_its_data_alone_and_in_an_ensemble_across_tokenizers() {
    let separate = trained(System::Sppd, "tiny-bert", 400);
    let shared = trained(System::SppdShared, "tiny-roberta", 400);
    assert_all_right(&score(&tracker(separate.clone(), System::Sppd)));
    assert_all_right(&score(&tracker(shared.clone(), System::SppdShared)));

    let mut both = tracker(Ensemble::new(separate).and(shared), System::Sppd);
    assert_all_right(&score(&both));
    let update = both.observe_turn(Turn::new("a bed in Oslo").pinned(["inn"])).unwrap();
    assert_eq!(values(&both, "inn"), "city=Oslo");
    assert!(update.changes()[0].value.as_ref().unwrap().confidence > 0.8);
}

#[test]
fn golomb_learns_all_that_an_exchange_shows_and_never_looks_back() {
    let mut tracker = tracker(trained(System::Golomb, "tiny-bert", 400), System::Golomb);
    let metrics = score(&tracker);
    // Of the eight turns, one needs an offer from before the last turn, and one a carryover.
    assert_eq!([metrics.intent, metrics.requested_f1, metrics.joint_goal], [100.0, 100.0, 75.0]);

    tracker.observe_turn(Turn::new("a bed in Rome").pinned(["inn"])).unwrap();
    tracker.observe_turn(Turn::new("yes").after("Try Ada?").pinned(["inn"])).unwrap();
    assert_eq!(values(&tracker, "inn"), "city=Rome; name=Ada");
}

#[test]
fn with_a_dropout_of_one_the_previous_intent_is_never_read() {
    let confidences = |intent_dropout| {
        let out = folder(&[]);
        let mut options = options(System::SppdShared, "tiny-bert", &out, 60);
        options.intent_dropout = intent_dropout;
        let model = Model::from_path(train(&options, |_| {}).unwrap()).unwrap();
        let mut tracker = tracker(model, System::Sppd).with_policy(IntentOnly);
        let turn = Turn::new("a bed in Oslo").pinned(["inn"]);
        [(); 2].map(|()| tracker.observe_turn(turn.clone()).unwrap().confidence())
    };
    let [[first, again], [first_seen, again_seen]] = [1.0, 0.9].map(confidences);
    assert!(first == again && first_seen != again_seen);
}

/// Sets the service's first intent, and reports its probability as the confidence.
struct IntentOnly;

impl StatePolicy for IntentOnly {
    fn decide(&self, frame: &Frame<'_>, evidence: &Evidence) -> Decision {
        let mut decision = Decision::new(frame, evidence);
        decision.intent = Some(frame.service.intents[0].name.clone());
        decision.confidence = evidence.intents[0];
        decision
    }
}

#[test]
fn long_and_odd_input_fits_every_system() {
    let long = "word after word, and so on. ".repeat(40);
    let large = Service::new("large", &long)
        .with_slot(Slot::choice("stop", &long, (0..120).map(|n| format!("stop {n}"))))
        .with_slot(Slot::text("note", "").list())
        .with_intent(Intent::new("go", &long));
    let schema = Schema::new([large, Service::new("bare", "")]).unwrap();
    for system in [System::OnePass, System::SppdShared, System::Golomb] {
        let mut tracker = Tracker::new(trained(system, "tiny-roberta", 1), schema.clone());
        let mut turns = Vec::new();
        for text in ODD_TEXTS.into_iter().chain([&long[..200]]) {
            turns.push(Turn::new(text).after(text).pinned(["large", "bare"]));
            let update = tracker.observe_turn(turns[turns.len() - 1].clone()).unwrap();
            assert_sourced(&tracker, &turns, &update);
        }
    }
}
