//! Reads a BERT or RoBERTa encoder as Hugging Face stores it.

use std::path::{Path, PathBuf};

use safetensors::SafeTensors;
use serde::Deserialize;

use crate::error::InFile;
use crate::model::bert::{BertConfig, WORDS};
use crate::model::file::{Config, ModelFile, read_matrix};
use crate::model::matrix::{Matrix, Weights};
use crate::{Error, Result, System, json};

const LAYER_PARTS: [(&str, &[&str]); 6] = [
    ("qkv", &["attention.self.query", "attention.self.key", "attention.self.value"]),
    ("attended", &["attention.output.dense"]),
    ("attended_norm", &["attention.output.LayerNorm"]),
    ("expand", &["intermediate.dense"]),
    ("contract", &["output.dense"]),
    ("output_norm", &["output.LayerNorm"]),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Family {
    #[default]
    Bert,
    /// BERT with one token type, and positions that start at [`ROBERTA_FIRST_POSITION`].
    Roberta,
}

const ROBERTA_FIRST_POSITION: usize = 2;

#[derive(Deserialize)]
struct Architecture {
    #[serde(default)]
    model_type: Family,
    hidden_act: Option<String>,
    position_embedding_type: Option<String>,
}

pub(super) fn from_folder(folder: &Path) -> Result<ModelFile> {
    load(|name| Ok(folder.join(name)))
}

pub(super) fn from_hub(name: &str) -> Result<ModelFile> {
    let fault = |cause| {
        Error::Data(format!("`{name}` is no file or folder, and the hub does not give it: {cause}"))
    };
    let (owner, repository) = name.split_once('/').unwrap_or(("", name));
    let repository = hf_hub::HFClientSync::new().map_err(fault)?.model(owner, repository);
    load(|file| repository.download_file().filename(file).send().map_err(fault))
}

fn load(find: impl Fn(&str) -> Result<PathBuf>) -> Result<ModelFile> {
    let (family, encoder) = json::read(&find("config.json")?, config)?;
    let (tokenizer, tensors) = (find("tokenizer.json")?, find("model.safetensors")?);
    Ok(ModelFile {
        tokenizer: std::fs::read(&tokenizer).in_file(&tokenizer)?,
        weights: weights(family, &encoder, &std::fs::read(&tensors).in_file(&tensors)?)
            .in_file(&tensors)?,
        config: Config {
            system: System::OnePass,
            encoder,
            never_sees_intent: false,
            training: None,
        },
    })
}

fn config(text: &str) -> Result<(Family, BertConfig)> {
    let Architecture { model_type, hidden_act, position_embedding_type } = json::parse(text)?;
    for (found, needed) in [(hidden_act, "gelu"), (position_embedding_type, "absolute")] {
        if let Some(found) = found.filter(|found| found != needed) {
            return Err(Error::model_part(
                "config",
                format!("the encoder uses `{found}`, and only `{needed}` is supported"),
            ));
        }
    }
    let mut config: BertConfig = json::parse(text)?;
    if model_type == Family::Roberta {
        config.max_position_embeddings =
            config.max_position_embeddings.saturating_sub(ROBERTA_FIRST_POSITION);
        config.type_vocab_size *= 2;
    }
    config.check().map(|()| (model_type, config))
}

fn weights(family: Family, config: &BertConfig, bytes: &[u8]) -> Result<Weights> {
    let tensors =
        SafeTensors::deserialize(bytes).map_err(|cause| Error::model_part("tensors", cause))?;
    let get = |name: &str| {
        // Checkpoints with a head have a prefix, and the first ones name the norms' parts in Greek.
        let greek = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta");
        let spellings = [
            name.to_owned(),
            format!("bert.{name}"),
            format!("roberta.{name}"),
            format!("bert.{greek}"),
            greek,
        ];
        let view = spellings.iter().find_map(|name| tensors.tensor(name).ok());
        read_matrix(name, &view.ok_or_else(|| Error::model_part(name, "it is missing"))?)
    };
    let mut weights = Weights::new();
    for (ours, theirs) in [
        (WORDS, "word_embeddings.weight"),
        ("bert.positions", "position_embeddings.weight"),
        ("bert.segments", "token_type_embeddings.weight"),
        ("bert.norm.weight", "LayerNorm.weight"),
        ("bert.norm.bias", "LayerNorm.bias"),
    ] {
        let matrix = get(&format!("embeddings.{theirs}"))?;
        let columns = matrix.shape[1];
        let floats = match (family, ours) {
            (Family::Roberta, "bert.positions") => {
                Some(matrix.floats().into_iter().skip(ROBERTA_FIRST_POSITION * columns).collect())
            }
            (Family::Roberta, "bert.segments") => Some(matrix.floats().repeat(2)),
            _ => None,
        };
        let reshaped = |floats: Vec<f32>| {
            let shape = [floats.len() / columns, columns];
            Matrix::new(floats, shape)
        };
        weights.insert(ours.to_owned(), floats.map_or(matrix, reshaped));
    }
    for layer in 0..config.num_hidden_layers {
        for (ours, theirs) in LAYER_PARTS {
            for kind in ["weight", "bias"] {
                let parts =
                    theirs.iter().map(|part| get(&format!("encoder.layer.{layer}.{part}.{kind}")));
                let parts: Vec<Matrix> = parts.collect::<Result<_>>()?;
                let floats: Vec<f32> = parts.iter().flat_map(Matrix::floats).collect();
                let columns = if parts[0].shape[0] == 1 { floats.len() } else { parts[0].shape[1] };
                let shape = [floats.len() / columns, columns];
                weights.insert(format!("bert.{layer}.{ours}.{kind}"), Matrix::new(floats, shape));
            }
        }
    }
    Ok(weights)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::Device;
    use crate::model::bert::{BERT, Bert, Place};
    use crate::model::lexicon::Lexicon;
    use crate::model::ops::{Plan, View, floats, matrix};
    use crate::model::params::Stored;

    const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

    /// Encodes the texts of a reference file in one batch, and compares the last layer.
    fn assert_parity(mut file: ModelFile, reference: &str, device: Device) {
        let path = Path::new(FIXTURES).join(reference);
        let expected: BTreeMap<String, Vec<f32>> = json::read(&path, json::parse).unwrap();
        let lexicon = Lexicon::new(&file.tokenizer, file.weights.remove(WORDS).unwrap()).unwrap();
        let (mut words, mut places, mut views) = (Vec::new(), Vec::new(), Vec::new());
        for text in expected.keys() {
            let ids =
                [vec![lexicon.cls], lexicon.ids(text, 99).unwrap(), vec![lexicon.sep]].concat();
            let rows = places.len()..places.len() + ids.len();
            ids.iter().for_each(|&id| lexicon.push_bag(&[id], &mut words));
            places.extend((0..ids.len()).map(|position| Place { position, segment: 0 }));
            views.push(View::alone(rows));
        }
        let mut plan = Plan::default();
        plan.add(&views);
        let device = device.open().unwrap();
        let bert = Bert::new(
            BERT,
            &file.config.encoder,
            &mut Stored { weights: file.weights, device: &device },
        );
        let hidden = bert
            .unwrap()
            .forward(matrix(words, lexicon.width(), &device), &places, plan, &[])
            .hidden;
        // References hold only some elements.
        let stride = if lexicon.width() > 512 { 8 } else { 4 };
        let found: Vec<f32> = floats(hidden).unwrap().into_iter().step_by(stride).collect();
        let expected: Vec<f32> = expected.into_values().flatten().collect();
        assert_eq!(found.len(), expected.len());
        let gap = found.iter().zip(expected).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        println!("{reference}: largest difference {gap:e}");
        assert!(gap < 1e-4 && found.iter().all(|x| x.is_finite()), "{gap}");
    }

    #[test]
    fn a_small_encoder_matches_python_on_every_device() {
        let devices = [
            (Device::Cpu, true),
            (Device::NdArray, cfg!(feature = "ndarray")),
            (Device::Wgpu, cfg!(feature = "wgpu")),
        ];
        for (device, _) in devices.into_iter().filter(|&(_, is_built)| is_built) {
            for name in ["tiny-bert", "tiny-roberta"] {
                let file = from_folder(&Path::new(FIXTURES).join(name)).unwrap();
                assert_parity(file, &format!("{name}-states.json"), device);
            }
        }
    }

    #[test]
    #[ignore = "downloads 90 MB; .ci/run runs it"]
    fn minilm_from_the_hub_matches_python() {
        assert_parity(
            from_hub("sentence-transformers/all-MiniLM-L6-v2").unwrap(),
            "minilm-states.json",
            Device::Cpu,
        );
    }

    #[test]
    #[ignore = "downloads 2.3 GB"]
    fn the_large_encoders_from_the_hub_match_their_references() {
        for name in [
            "google-bert/bert-base-uncased",
            "google-bert/bert-large-uncased",
            "FacebookAI/roberta-base",
        ] {
            let reference = format!("{}-states.json", name.split_once('/').unwrap().1);
            assert_parity(from_hub(name).unwrap(), &reference, Device::Cpu);
        }
    }

    #[test]
    fn another_architecture_is_refused_by_name() {
        let error = config(r#"{"model_type": "gpt2"}"#).unwrap_err();
        assert!(error.to_string().contains("`gpt2`"), "{error}");
    }
}
