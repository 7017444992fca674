//! The `sppd-dst` command.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::{Value as Json, json};

use crate::support::{folder, repository};

fn run(arguments: &[&str], input: &[u8]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sppd-dst"));
    command.args(arguments).current_dir(repository(""));
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn predict_needs_only_services_and_is_the_same_at_any_batch_size() {
    let turn = |text| json!({ "speaker": "USER", "utterance": text, "frames": [{ "service": "weather", "slots": [], "actions": [] }] });
    let dialogues = json!([
        { "dialogue_id": "a", "services": ["weather"], "turns": [turn("What's the weather in Oslo?")] },
        { "dialogue_id": "b", "services": ["weather"], "turns": [turn("Is it cold in Quito?"), turn("And tomorrow?")] },
    ]);
    let data = folder(&[
        ("schema.json", include_str!("../../examples/data/evening.json")),
        ("dialogues_001.json", &dialogues.to_string()),
    ]);
    let [one, many] = ["1", "8"].map(|batch| {
        let out = data.path().join(batch);
        assert!(
            run(
                &[
                    "predict",
                    data.path().to_str().unwrap(),
                    "--out",
                    out.to_str().unwrap(),
                    "--batch",
                    batch
                ],
                b""
            )
            .status
            .success()
        );
        serde_json::from_slice::<Json>(&std::fs::read(out.join("dialogues_001.json")).unwrap())
            .unwrap()
    });
    assert_eq!(one, many);
    assert_eq!(
        one[1]["turns"][1]["frames"][0]["state"]["slot_values"],
        json!({ "city": ["Quito"], "date": ["tomorrow"] })
    );
}

#[test]
fn eval_scores_a_model_file() {
    let output = run(
        &[
            "eval",
            "tests/fixtures/evening",
            "--model",
            "tests/fixtures/model-1.sppd",
            "--seen",
            "examples/data/evening.json",
            "--json",
        ],
        b"",
    );
    let report: Json = serde_json::from_slice(&output.stdout).unwrap();
    assert!(report["fuzzy"]["seen"]["joint_goal"].as_f64().unwrap() > 90.0);
    assert_eq!(report["exact"]["weather"]["frames"], 4);
}

#[test]
fn ablate_prints_the_five_rows_for_an_ensemble() {
    let model = "tests/fixtures/model-1.sppd";
    let output =
        run(&["ablate", "tests/fixtures/evening", "--model", model, "--model", model], b"");
    let table = String::from_utf8(output.stdout).unwrap();
    let joint_goal = |row: &str| row.split_whitespace().nth_back(2).unwrap().parse().unwrap();
    let figures: Vec<f64> = table.lines().skip(1).map(joint_goal).collect();
    assert!(figures.len() == 5 && figures.is_sorted() && figures[0] < figures[4], "{table}");
}

#[test]
fn track_answers_each_line_of_a_pipe_and_goes_on_after_a_bad_one() {
    let input = "\u{feff}I need a taxi\r\n\n{\"usr\": 1}\n{\"user\": \"three\", \"acts\": [{\"service\": \"taxi\", \"act\": \"REQUEST\", \"slot\": \"riders\"}]}";
    let output = run(&["track", "--schema", "examples/data/evening.json"], input.as_bytes());
    let lines: Vec<Json> = String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!((lines.len(), output.status.code()), (3, Some(1)));
    assert!(lines[1]["error"].as_str().unwrap().starts_with("line 3: unknown field `usr`"));
    assert_eq!(
        lines[2]["state"]["taxi"],
        json!({ "intent": "order_taxi", "requested": [], "values": { "riders": "3" }, "missing": ["destination"] })
    );
}

#[test]
fn train_fine_tunes_a_model_file() {
    let out = folder(&[]);
    let output = run(
        &[
            "train",
            "tests/fixtures/evening=2",
            "--from",
            "tests/fixtures/model-1.sppd",
            "--steps",
            "2",
            "--out",
            out.path().to_str().unwrap(),
        ],
        b"",
    );
    let path = String::from_utf8(output.stdout).unwrap();
    assert!(sppd_dst::Model::from_path(path.trim()).is_ok());
}

#[test]
fn an_error_is_one_line_that_names_the_file() {
    let output = run(&["eval", "tests/fixtures/evening", "--model", "Cargo.toml"], b"");
    assert_eq!(
        String::from_utf8(output.stderr).unwrap(),
        "error: Cargo.toml: not an sppd-dst model file\n"
    );
    assert_eq!(output.status.code(), Some(1));
}
