//! Dense layers, in floats on any device or in 8-bit integers on the CPU.

use std::fmt;
use std::sync::Arc;

use burn::tensor::Tensor;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmUninitOptions, PackedBMatrix};
use rten_simd::SimdOp;
use rten_tensor::NdTensorView;
use rten_vecmath::MinMax;

use super::bands::MOST_ROWS;
use super::fused::{self, Kernel, Rows, vectorized};
use crate::model::matrix::{Quantized, low_byte_of_rounded};

type Gemm = GemmExecutor<u8, i8, i32>;

/// `x × weightᵀ + bias`.
pub(crate) struct Linear {
    /// `[outputs, inputs]`. Where there are `products` and nothing is learned, a placeholder.
    pub weight: Tensor<2>,
    /// `[1, outputs]`
    pub bias: Tensor<2>,
    /// The weight for integer products. Only on the flex device.
    pub products: Option<Products>,
}

impl Linear {
    pub fn forward(&self, x: Tensor<2>) -> Tensor<2> {
        let products = self.products.as_ref();
        products
            .and_then(|kernel| fused::run(kernel, [&x, &self.weight, &self.bias]))
            .unwrap_or_else(|| x.matmul(self.weight.clone().transpose()) + self.bias.clone())
    }
}

/// A quantized weight, laid out for this CPU's kernel.
pub(crate) struct Packed {
    matrix: PackedBMatrix<i8>,
    scales: Vec<f32>,
    /// The sum of each output's weights, which the inputs' zero point multiplies.
    sums: Vec<f32>,
}

impl Packed {
    /// Packs a weight with a row for each output.
    pub fn new(weight: &Quantized) -> Self {
        let outputs = weight.scales.len();
        let inputs = weight.values.len() / outputs;
        let view = NdTensorView::from_data([outputs, inputs], &weight.values[..]);
        let sum = |row: &[i8]| row.iter().map(|&x| i32::from(x)).sum::<i32>() as f32;
        Self {
            matrix: Gemm::new().prepack_b(view.transposed()),
            scales: weight.scales.clone(),
            sums: weight.values.chunks(inputs).map(sum).collect(),
        }
    }

    /// Multiplies `x`, quantized row by row, so that no row's result depends on another.
    fn apply(&self, x: Rows<'_>, bias: &[f32]) -> Vec<f32> {
        let mut y = Vec::with_capacity(x.count() * self.scales.len());
        for values in x.values.chunks(MOST_ROWS * x.width) {
            self.apply_rows(Rows { values, ..x }, bias, &mut y);
        }
        y
    }

    fn apply_rows(&self, x: Rows<'_>, bias: &[f32], y: &mut Vec<f32>) {
        let mut bytes = vec![0u8; x.values.len()];
        let mut grids = Vec::with_capacity(x.count());
        for (row, bytes) in x.values.chunks(x.width).zip(bytes.chunks_mut(x.width)) {
            let (low, high) = MinMax::new(row).dispatch();
            // Zero lies on the grid; the spare steps absorb the rounding of its position.
            let step = (high.max(0.0) - low.min(0.0)).max(1e-20) / 253.0;
            let (inverse, zero) = (step.recip(), (-low.min(0.0) / step).ceil());
            vectorized(
                #[inline(always)]
                || {
                    for (byte, x) in bytes.iter_mut().zip(row) {
                        *byte = low_byte_of_rounded(x * inverse + zero);
                    }
                },
            );
            grids.push([step, zero]);
        }
        let (gemm, size) = (Gemm::new(), x.count() * self.scales.len());
        // Left to the product, the input would be packed again for each block of columns.
        let input = gemm.prepack_a(NdTensorView::from_data([x.count(), x.width], &bytes[..]));
        let mut buffer = Vec::with_capacity(size);
        let totals = gemm
            .gemm_uninit(
                &mut buffer.spare_capacity_mut()[..size],
                GemmInputA::Packed(&input),
                GemmInputB::Packed(&self.matrix),
                GemmUninitOptions::default(),
            )
            .expect("shapes are checked when a model loads");
        vectorized(
            #[inline(always)]
            || {
                for (totals, [step, zero]) in totals.chunks_exact(self.scales.len()).zip(grids) {
                    let columns = totals.iter().zip(&self.sums).zip(self.scales.iter().zip(bias));
                    y.extend(columns.map(move |((&total, sum), (scale, bias))| {
                        (total as f32 - zero * sum) * (step * scale) + bias
                    }));
                }
            },
        );
    }
}

/// The integer products of one layer.
///
/// Training uses them too, in both directions. That is faster than floats, and the model learns
/// with the rounding that it will run with.
#[derive(Clone)]
pub(crate) struct Products {
    pub forward: Arc<Packed>,
    /// The transposed weight, while training.
    #[cfg_attr(not(feature = "train"), expect(dead_code))]
    pub backward: Option<Arc<Packed>>,
}

impl fmt::Debug for Products {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Products")
    }
}

impl Kernel<3> for Products {
    fn forward(&self, [x, _, bias]: [Rows<'_>; 3]) -> Vec<f32> {
        self.forward.apply(x, bias.values)
    }

    #[cfg(feature = "train")]
    fn backward(&self, [x, ..]: [Rows<'_>; 3], dy: Rows<'_>) -> [Vec<f32>; 3] {
        let transposed = self.backward.as_ref().expect("the trainer packs both directions");
        let dx = transposed.apply(dy, &vec![0.0; x.width]);
        let d_weight = super::outer::sum_of_outer_products(dy, x);
        let mut d_bias = vec![0.0; dy.width];
        for row in dy.values.chunks(dy.width) {
            d_bias.iter_mut().zip(row).for_each(|(sum, dy)| *sum += dy);
        }
        [dx, d_weight, d_bias]
    }
}
