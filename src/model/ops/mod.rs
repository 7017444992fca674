//! The operations that the encoder is written in.
//!
//! Each is defined by burn's own tensor operations, which run on any device. On the flex CPU
//! device a fused kernel takes its place, with its own gradient; `tests.rs` holds the two equal.

mod attention;
mod bands;
mod fused;
mod gelu;
mod linear;
mod norm;
#[cfg(feature = "train")]
mod outer;
mod plan;
#[cfg(all(test, feature = "train"))]
mod tests;

use burn::tensor::{Device, Int, Tensor, TensorData};

pub(crate) use attention::attention;
pub(crate) use bands::Bands;
pub(crate) use fused::vectorized;
pub(crate) use gelu::gelu;
pub(crate) use linear::{Linear, Packed, Products};
pub(crate) use norm::Norm;
pub(crate) use plan::{Plan, View};

use crate::{Error, Result};

/// Lengths that vary with the input are rounded up to this where they are a tensor's last
/// dimension. wgpu compiles a kernel anew for each way that such a length divides.
pub(crate) const BUCKET: usize = 32;

/// A matrix of `columns` columns on a device.
pub(crate) fn matrix(values: Vec<f32>, columns: usize, device: &Device) -> Tensor<2> {
    let shape = [values.len() / columns, columns];
    Tensor::from_data(TensorData::new(values, shape), device)
}

/// The rows of `x` at `rows`, in that order.
pub(crate) fn take(x: Tensor<2>, rows: impl IntoIterator<Item = usize>) -> Tensor<2> {
    let rows: Vec<i32> = rows.into_iter().map(|row| row as i32).collect();
    let shape = [rows.len()];
    let rows = Tensor::<1, Int>::from_data(TensorData::new(rows, shape), &x.device());
    x.select(0, rows)
}

/// Copies a tensor's elements from its device.
pub(crate) fn floats<const D: usize>(x: Tensor<D>) -> Result<Vec<f32>> {
    x.try_into_vec_as().map_err(|error| Error::Device(error.to_string()))
}
