//! Part 1 of the model file that `sppd-dst` bundles. Use it through `Model::bundled`.
#![no_std]

/// This part's bytes.
pub static BYTES: &[u8] = include_bytes!("../model.part");
