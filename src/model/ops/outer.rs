//! A dense layer's weight gradient, in 8-bit integers. Its rounding errors are small beside the
//! noise between one batch and the next.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmUninitOptions, QuantParams};
use rten_tensor::NdTensorView;

use super::fused::{Rows, vectorized};
use crate::model::matrix::{PRODUCT_RANGE, low_byte_of_rounded};

/// What zero is among unsigned bytes.
const ZERO: u8 = 128;
/// How many rows or columns are transposed at a time, so that both sides stay in cache.
const BLOCK: usize = 64;

/// Rounds each column to `zero ± range`, and returns the bytes and each column's step.
fn by_column(x: Rows<'_>, range: i8, zero: u8) -> (Vec<u8>, Vec<f32>) {
    let mut bytes = vec![0; x.values.len()];
    let mut largest = vec![0; x.width];
    vectorized(
        #[inline(always)]
        || {
            for row in x.values.chunks_exact(x.width) {
                for (largest, x) in largest.iter_mut().zip(row) {
                    *largest = x.abs().to_bits().max(*largest);
                }
            }
            let step = |&bits: &u32| f32::from_bits(bits).max(1e-15) / f32::from(range);
            let steps: Vec<f32> = largest.iter().map(step).collect();
            let inverses: Vec<f32> = steps.iter().map(|step| step.recip()).collect();
            for (row, bytes) in x.values.chunks_exact(x.width).zip(bytes.chunks_exact_mut(x.width))
            {
                for ((byte, x), inverse) in bytes.iter_mut().zip(row).zip(&inverses) {
                    *byte = low_byte_of_rounded(x * inverse + f32::from(zero));
                }
            }
            (bytes, steps)
        },
    )
}

fn transposed<T: Copy + Default>(values: &[T], width: usize) -> Vec<T> {
    let height = values.len() / width;
    let mut out = vec![T::default(); values.len()];
    for (block, rows) in values.chunks(BLOCK * width).enumerate() {
        for (column, out) in out.chunks_exact_mut(height).enumerate() {
            for (out, row) in out[block * BLOCK..].iter_mut().zip(rows.chunks_exact(width)) {
                *out = row[column];
            }
        }
    }
    out
}

/// `aᵀ × b`, for matrices with the same rows.
pub(super) fn sum_of_outer_products(a: Rows<'_>, b: Rows<'_>) -> Vec<f32> {
    // The left side has to be transposed, so it had better be the narrow one.
    if a.width > b.width {
        return transposed(&sum_of_outer_products(b, a), a.width);
    }
    let (left, left_steps) = by_column(a, i8::MAX, ZERO);
    let (right, right_steps) = by_column(b, PRODUCT_RANGE, 0);
    let (left, size) = (transposed(&left, a.width), a.width * b.width);
    let mut buffer = Vec::with_capacity(size);
    let totals = GemmExecutor::<u8, i8, i32>::new()
        .gemm_uninit(
            &mut buffer.spare_capacity_mut()[..size],
            GemmInputA::Unpacked(NdTensorView::from_data([a.width, a.count()], &left[..])),
            GemmInputB::Unpacked(NdTensorView::from_data(
                [b.count(), b.width],
                bytemuck::cast_slice(&right),
            )),
            GemmUninitOptions {
                a_quant: Some(QuantParams { zero_point: &vec![ZERO; a.width] }),
                ..Default::default()
            },
        )
        .expect("the shapes are those of the forward pass");
    let mut sums = Vec::with_capacity(size);
    for (totals, left) in totals.chunks_exact(b.width).zip(left_steps) {
        sums.extend(
            totals.iter().zip(&right_steps).map(|(&total, right)| total as f32 * left * right),
        );
    }
    sums
}
