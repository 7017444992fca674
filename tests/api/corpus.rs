//! Reading, predicting and scoring folders of dialogues.

use serde_json::{Value as Json, json};
use sppd_dst::corpus::{Corpus, Matching, PredictOptions};
use sppd_dst::policy::{Carryover, Retrieval, SppdPolicy};
use sppd_dst::*;

use crate::support::{Notation, assert_fails, folder, repository};

const SCHEMA: &str = include_str!("../../examples/data/evening.json");

fn with_file(name: &str, dialogues: &Json) -> tempfile::TempDir {
    folder(&[("schema.json", SCHEMA), (name, &dialogues.to_string())])
}

fn predict(corpus: &Corpus, options: PredictOptions) -> Result<corpus::Predictions> {
    corpus.predict(&Tracker::new(Notation, corpus.schema().clone()), options, |_| {})
}

#[test]
fn the_metrics_are_those_worked_out_by_hand() {
    let transcripts = json!([{ "id": "d", "turns": [
        { "user": "!order_taxi; destination=old pier; fare?", "service": "taxi", "intent": "order_taxi",
          "set": { "destination": "the old pier", "riders": 2 }, "asks": ["fare", "car"] },
        { "user": "riders=2", "intent": "NONE" },
        { "user": "!get_forecast", "service": "weather", "intent": "get_forecast" },
    ]}]);
    let corpus = Corpus::open(with_file("transcripts.json", &transcripts).path()).unwrap();
    let predictions = predict(&corpus, PredictOptions::default()).unwrap();
    let seen = Schema::new([Service::new("weather", "")]).unwrap();
    let report = corpus.score(&predictions, Some(&seen), Matching::Fuzzy).unwrap();
    let taxi = report.unseen.unwrap();
    let rounded = [taxi.intent, taxi.requested_f1, taxi.average_goal.unwrap(), taxi.joint_goal]
        .map(f64::round);
    assert_eq!((taxi.frames, rounded), (2, [50.0, 83.0, 65.0, 40.0]));
    assert_eq!(
        report.seen.map(|weather| (weather.joint_goal, weather.average_goal)),
        Some((100.0, None))
    );
    assert_eq!(
        corpus.score(&predictions, None, Matching::Exact).unwrap().services["taxi"].joint_goal,
        0.0
    );
    let mistakes = corpus.mistakes(&predictions).unwrap();
    assert_eq!((mistakes.len(), mistakes[0].turn, mistakes[0].slots.len()), (1, 0, 2));
}

#[test]
fn predictions_need_no_labels_and_count_code_points() {
    let dialogues = json!([{ "dialogue_id": "d", "services": ["taxi", "weather"], "turns": [
        { "speaker": "USER", "utterance": "é; @taxi; destination=Åre" },
    ]}]);
    let folder = with_file("dialogues_001.json", &dialogues);
    let predictions = predict(
        &Corpus::open(folder.path()).unwrap(),
        PredictOptions { route: true, ..Default::default() },
    )
    .unwrap();
    assert_fails(predictions.write(folder.path()), &["holds the input"]);
    predictions.write(folder.path().join("out")).unwrap();
    let written: Json = serde_json::from_slice(
        &std::fs::read(folder.path().join("out/dialogues_001.json")).unwrap(),
    )
    .unwrap();
    let frames = &written[0]["turns"][0]["frames"];
    assert_eq!(
        frames[0]["slots"],
        json!([{ "slot": "destination", "start": 22, "exclusive_end": 25 }])
    );
    assert_eq!(
        frames[1]["state"],
        json!({ "active_intent": "NONE", "requested_slots": [], "slot_values": {} })
    );
}

#[test]
fn on_gold_evidence_each_of_sppd_s_rules_adds_until_all_is_right() {
    let corpus = Corpus::open(repository("tests/fixtures/evening")).unwrap();
    let steps = [
        (Retrieval::Off, Carryover::Off),
        (Retrieval::LastTurn, Carryover::Off),
        (Retrieval::History, Carryover::Off),
        (Retrieval::History, Carryover::All),
    ];
    let scores = steps.map(|(retrieval, carryover)| {
        let predictions = corpus
            .predict_from_gold(SppdPolicy { retrieval, carryover, ..Default::default() })
            .unwrap();
        corpus.score(&predictions, None, Matching::Exact).unwrap().all.average_goal.unwrap()
    });
    assert!(scores.is_sorted_by(|a, b| a < b) && scores[3] == 100.0, "{scores:?}");
}

#[test]
fn faults_name_the_file_the_dialogue_and_the_cause() {
    let open = |name, dialogues| Corpus::open(with_file(name, &dialogues).path());
    assert_fails(open("other.json", json!([])).map(drop), &["no dialogues_"]);
    assert_fails(
        open("dialogues_1.json", json!([{ "dialogue_id": "d", "turns": [{}] }])).map(drop),
        &["dialogues_1.json", "[0].turns[0]", "speaker"],
    );
    let misspelled = json!([{ "turns": [{ "user": "", "service": "taxi", "sets": {} }] }]);
    assert_fails(open("transcripts.json", misspelled).map(drop), &["transcripts.json", "sets"]);
    let unknown = json!([{ "dialogue_id": "d7", "turns": [{ "speaker": "USER", "utterance": "", "frames": [{ "service": "bus" }] }] }]);
    let result = predict(&open("dialogues_1.json", unknown).unwrap(), PredictOptions::default());
    assert_fails(result.map(drop), &["dialogues_1.json", "`d7`, turn 0", "service `bus`"]);
}

#[test]
fn an_aside_concerns_no_service_and_takes_no_labels() {
    let transcripts = json!([{ "turns": [
        { "user": "good morning", "aside": true },
        { "user": "city=Oslo", "service": "weather", "set": { "city": "Oslo" } },
    ]}]);
    let corpus = Corpus::open(with_file("transcripts.json", &transcripts).path()).unwrap();
    let predictions = predict(&corpus, PredictOptions::default()).unwrap();
    assert_eq!(corpus.score(&predictions, None, Matching::Exact).unwrap().all.frames, 1);

    let labelled = json!([{ "turns": [{ "user": "hello", "aside": true, "asks": ["city"] }] }]);
    assert_fails(
        Corpus::open(with_file("transcripts.json", &labelled).path()).map(drop),
        &["aside"],
    );
}
