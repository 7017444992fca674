//! The model file: a magic number, a format version, a checksum, then safetensors.

use std::path::Path;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};

use super::System;
use super::bert::BertConfig;
use super::matrix::{Elements, Matrix, Quantized, Weights};
use crate::error::InFile;
use crate::{Error, ModelFault, Result, json};

const MAGIC: &[u8; 8] = b"SPPD-DST";
const VERSION: u32 = 3;

const CONFIG: &str = "config";
const TOKENIZER: &str = "tokenizer";
/// Ends the name of a quantized matrix's scales.
const SCALES: &str = ".scales";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Config {
    pub system: System,
    pub encoder: BertConfig,
    /// Whether the previous intent was always withheld in training, and so must be in tracking.
    #[serde(default)]
    pub never_sees_intent: bool,
    /// How far the trainer has come, in a checkpoint.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub training: Option<serde_json::Value>,
}

#[derive(Clone)]
pub(crate) struct ModelFile {
    pub config: Config,
    /// The text of a `tokenizer.json`.
    pub tokenizer: Vec<u8>,
    pub weights: Weights,
}

impl ModelFile {
    pub fn read(path: &Path) -> Result<Self> {
        Self::from_bytes(&std::fs::read(path).in_file(path)?).in_file(path)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(ModelFault::NotAModel)?;
        let (version, rest) = rest.split_first_chunk().ok_or(ModelFault::Checksum)?;
        let (checksum, body) = rest.split_first_chunk().ok_or(ModelFault::Checksum)?;
        let version = u32::from_le_bytes(*version);
        if !(1..=VERSION).contains(&version) {
            return Err(ModelFault::Version(version).into());
        }
        if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
            return Err(ModelFault::Checksum.into());
        }
        let tensors =
            SafeTensors::deserialize(body).map_err(|e| Error::model_part("tensors", e))?;
        let get =
            |name: &str| tensors.tensor(name).map_err(|_| Error::model_part(name, "it is missing"));
        let config: Config = json::parse(&String::from_utf8_lossy(get(CONFIG)?.data()))
            .map_err(|cause| Error::model_part(CONFIG, cause))?;
        config.encoder.check()?;
        let mut weights = Weights::new();
        for (name, view) in tensors.iter() {
            let matrix = match (view.dtype(), view.shape()) {
                _ if name == CONFIG || name == TOKENIZER || name.ends_with(SCALES) => continue,
                (Dtype::I8, &[rows @ 1..=usize::MAX, columns @ 1..=usize::MAX]) => {
                    let scales = read_matrix(name, &get(&format!("{name}{SCALES}"))?)?.floats();
                    if scales.len() != rows {
                        return Err(Error::model_part(name, "it lacks a scale for each row"));
                    }
                    let values = bytemuck::cast_slice(view.data()).to_vec();
                    let elements = Elements::Quantized(Quantized { values, scales });
                    Matrix { shape: [rows, columns], elements }
                }
                _ => read_matrix(name, &view)?,
            };
            weights.insert(name.to_owned(), matrix);
        }
        super::migrate::from_format(version, &mut weights);
        Ok(Self { config, tokenizer: get(TOKENIZER)?.data().to_vec(), weights })
    }

    #[cfg(feature = "train")]
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        use bytemuck::cast_slice;

        let config = serde_json::to_vec(&self.config).map_err(|e| Error::model_part(CONFIG, e))?;
        let mut views = Vec::new();
        let mut add = |name: String, dtype, shape: &[usize], data| {
            let view = TensorView::new(dtype, shape.to_vec(), data);
            view.map_err(|e| Error::model_part(&name, e)).map(|view| views.push((name, view)))
        };
        add(CONFIG.into(), Dtype::U8, &[config.len()], &config[..])?;
        add(TOKENIZER.into(), Dtype::U8, &[self.tokenizer.len()], &self.tokenizer)?;
        for (name, Matrix { shape, elements }) in &self.weights {
            match elements {
                Elements::Float(floats) => {
                    add(name.clone(), Dtype::F32, shape, cast_slice(floats))?
                }
                Elements::Quantized(Quantized { values, scales }) => {
                    add(name.clone(), Dtype::I8, shape, cast_slice(values))?;
                    add(format!("{name}{SCALES}"), Dtype::F32, &shape[..1], cast_slice(scales))?;
                }
            }
        }
        let body =
            safetensors::serialize(views, None).map_err(|e| Error::model_part("tensors", e))?;
        let checksum = crc32fast::hash(&body).to_le_bytes();
        Ok([MAGIC, &VERSION.to_le_bytes()[..], &checksum, &body].concat())
    }
}

/// Reads a vector or matrix of floats.
pub(crate) fn read_matrix(name: &str, view: &TensorView<'_>) -> Result<Matrix> {
    let shape = match (view.dtype(), view.shape()) {
        (Dtype::F32, &[columns]) => [1, columns],
        (Dtype::F32, &[rows, columns]) => [rows, columns],
        (dtype, shape) => {
            let cause = format!("it is {dtype:?} {shape:?}, not a matrix of 32-bit floats");
            return Err(Error::model_part(name, cause));
        }
    };
    let floats: Vec<f32> =
        view.data().as_chunks().0.iter().map(|&x| f32::from_le_bytes(x)).collect();
    if floats.is_empty() || !floats.iter().all(|x| x.is_finite()) {
        return Err(Error::model_part(name, "it is empty or not finite"));
    }
    Ok(Matrix::new(floats, shape))
}
