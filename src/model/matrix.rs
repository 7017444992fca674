//! Weights as they are stored: matrices of floats, or of small integers with a scale a row.

use std::collections::BTreeMap;

use burn::tensor::{Device, Tensor, TensorData};

#[cfg(feature = "train")]
use super::ops::vectorized;

/// A model's weights, by name. Vectors are matrices of one row.
pub(crate) type Weights = BTreeMap<String, Matrix>;

/// The largest integer in a matrix that takes part in products. Seven bits keep the sum of two
/// `u8 × i8` products within the `i16` that x86 without VNNI saturates to, so that every CPU
/// computes the same, exact, integers.
pub(crate) const PRODUCT_RANGE: i8 = 63;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Quantized {
    pub values: Vec<i8>,
    /// One for each row.
    pub scales: Vec<f32>,
}

#[cfg(feature = "train")]
impl Quantized {
    /// Rounds each row to the integers in `-range..=range`.
    pub fn new(floats: &[f32], columns: usize, range: i8) -> Self {
        let mut values = vec![0; floats.len()];
        let mut scales = Vec::with_capacity(floats.len() / columns);
        vectorized(
            #[inline(always)]
            || {
                for (row, out) in floats.chunks(columns).zip(values.chunks_mut(columns)) {
                    // The bits of floats without a sign sort as they do, and this vectorizes.
                    let largest = row.iter().fold(0, |bits, x| x.abs().to_bits().max(bits));
                    let scale = f32::from_bits(largest).max(1e-20) / f32::from(range);
                    let inverse = scale.recip();
                    for (out, x) in out.iter_mut().zip(row) {
                        *out = low_byte_of_rounded(x * inverse) as i8;
                    }
                    scales.push(scale);
                }
            },
        );
        Self { values, scales }
    }
}

/// Rounds a small float by adding 1.5 × 2²³, which leaves the integer in the lowest bits.
/// Unlike a saturating cast, this vectorizes.
#[inline(always)]
pub(crate) fn low_byte_of_rounded(x: f32) -> u8 {
    (x + 12_582_912.0).to_bits() as u8
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Elements {
    Float(Vec<f32>),
    Quantized(Quantized),
}

/// A row-major matrix.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Matrix {
    pub shape: [usize; 2],
    pub elements: Elements,
}

impl Matrix {
    pub fn new(floats: Vec<f32>, shape: [usize; 2]) -> Self {
        let elements = Elements::Float(floats);
        Self { shape, elements }
    }

    /// Adds `weight` times a row to `sum`.
    pub fn add_row(&self, row: usize, weight: f32, sum: &mut [f32]) {
        let columns = row * self.shape[1]..(row + 1) * self.shape[1];
        match &self.elements {
            Elements::Float(floats) => {
                sum.iter_mut().zip(&floats[columns]).for_each(|(sum, x)| *sum += weight * x);
            }
            Elements::Quantized(Quantized { values, scales }) => {
                let weight = weight * scales[row];
                let pairs = sum.iter_mut().zip(&values[columns]);
                pairs.for_each(|(sum, &x)| *sum += weight * f32::from(x));
            }
        }
    }

    pub fn floats(&self) -> Vec<f32> {
        let mut floats = vec![0.0; self.shape[0] * self.shape[1]];
        for (row, sum) in floats.chunks_mut(self.shape[1]).enumerate() {
            self.add_row(row, 1.0, sum);
        }
        floats
    }

    pub fn tensor(&self, device: &Device) -> Tensor<2> {
        Tensor::from_data(TensorData::new(self.floats(), self.shape), device)
    }

    #[cfg(feature = "train")]
    pub fn quantized(&self, range: i8) -> Self {
        let elements = Elements::Quantized(Quantized::new(&self.floats(), self.shape[1], range));
        Self { shape: self.shape, elements }
    }
}
