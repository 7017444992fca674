//! Layer normalization of a sum.

use burn::tensor::Tensor;

use rten_simd::SimdOp;
use rten_vecmath::{Sum, SumSquareSub};

use super::fused::{self, Kernel, Rows, vectorized};

pub(crate) struct Norm {
    /// `[1, width]`
    pub gain: Tensor<2>,
    /// `[1, width]`
    pub bias: Tensor<2>,
    pub epsilon: f32,
}

impl Norm {
    /// Normalizes each row of `x + skip`.
    pub fn of_sum(&self, x: Tensor<2>, skip: Tensor<2>) -> Tensor<2> {
        let kernel = SumNorm { epsilon: self.epsilon };
        fused::run(&kernel, [&x, &skip, &self.gain, &self.bias])
            .unwrap_or_else(|| self.portable(x + skip))
    }

    pub(super) fn portable(&self, x: Tensor<2>) -> Tensor<2> {
        let centred = x.clone() - x.mean_dim(1);
        let deviation = (centred.clone().square().mean_dim(1) + self.epsilon).sqrt();
        centred / deviation * self.gain.clone() + self.bias.clone()
    }
}

#[derive(Clone, Debug)]
struct SumNorm {
    epsilon: f32,
}

impl SumNorm {
    /// Writes the standardized sum to `out`, and returns the factor that scaled it.
    #[inline(always)]
    fn standardize(&self, x: &[f32], skip: &[f32], out: &mut [f32]) -> f32 {
        out.iter_mut().zip(x.iter().zip(skip)).for_each(|(out, (x, skip))| *out = x + skip);
        let width = out.len() as f32;
        let mean = Sum::new(out).dispatch() / width;
        let factor =
            (SumSquareSub::new(out, mean).dispatch() / width + self.epsilon).sqrt().recip();
        out.iter_mut().for_each(|out| *out = (*out - mean) * factor);
        factor
    }
}

impl Kernel<4> for SumNorm {
    fn forward(&self, [x, skip, gain, bias]: [Rows<'_>; 4]) -> Vec<f32> {
        let mut y = vec![0.0; x.values.len()];
        vectorized(
            #[inline(always)]
            || {
                for (row, y) in y.chunks_mut(x.width).enumerate() {
                    self.standardize(x.row(row), skip.row(row), y);
                    for (y, (gain, bias)) in y.iter_mut().zip(gain.values.iter().zip(bias.values)) {
                        *y = *y * gain + bias;
                    }
                }
            },
        );
        y
    }

    #[cfg(feature = "train")]
    fn backward(&self, [x, skip, gain, _]: [Rows<'_>; 4], gradient: Rows<'_>) -> [Vec<f32>; 4] {
        let width = x.width;
        let mut dx = vec![0.0; x.values.len()];
        let [mut d_gain, mut d_bias, mut z, mut product] = [(); 4].map(|()| vec![0.0; width]);
        for (row, dx) in dx.chunks_mut(width).enumerate() {
            let factor = self.standardize(x.row(row), skip.row(row), &mut z);
            let (dy, gain, dx) = (gradient.row(row), &gain.values[..width], &mut dx[..width]);
            for i in 0..width {
                d_gain[i] += dy[i] * z[i];
                d_bias[i] += dy[i];
                dx[i] = dy[i] * gain[i];
                product[i] = dx[i] * z[i];
            }
            let mean = Sum::new(dx).dispatch() / width as f32;
            let along = Sum::new(&product).dispatch() / width as f32;
            dx.iter_mut().zip(&z).for_each(|(dx, z)| *dx = (*dx - mean - z * along) * factor);
        }
        [dx.clone(), dx, d_gain, d_bias]
    }
}
