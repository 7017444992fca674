//! The exact GELU activation.

use burn::tensor::{Tensor, activation};

use rten_simd::SimdUnaryOp;

use super::fused::{self, Kernel, Rows};

pub(crate) fn gelu(x: Tensor<2>) -> Tensor<2> {
    fused::run(&Gelu, [&x]).unwrap_or_else(|| activation::gelu(x))
}

#[derive(Clone, Debug)]
struct Gelu;

impl Kernel<1> for Gelu {
    fn forward(&self, [x]: [Rows<'_>; 1]) -> Vec<f32> {
        let mut y = Vec::with_capacity(x.values.len());
        for (index, row) in x.values.chunks(x.width).enumerate() {
            y.extend_from_slice(row);
            rten_vecmath::Gelu {}.map_mut(&mut y[index * x.width..]);
        }
        y
    }

    #[cfg(feature = "train")]
    fn backward(&self, [x]: [Rows<'_>; 1], gradient: Rows<'_>) -> [Vec<f32>; 1] {
        let mut dx = x.values.to_vec();
        for (dx, dy) in dx.chunks_mut(x.width).zip(gradient.values.chunks(x.width)) {
            Slope.map_mut(dx);
            dx.iter_mut().zip(dy).for_each(|(dx, dy)| *dx *= dy);
        }
        [dx]
    }
}

/// GELU's derivative, Φ(x) + x φ(x).
#[cfg(feature = "train")]
struct Slope;

#[cfg(feature = "train")]
impl SimdUnaryOp<f32> for Slope {
    #[inline(always)]
    fn eval<I: rten_simd::Isa>(&self, isa: I, x: I::F32) -> I::F32 {
        use std::f32::consts::{FRAC_1_SQRT_2, TAU};

        use rten_simd::ops::{BitOps, NumOps};

        let ops = isa.f32();
        let half = ops.splat(0.5);
        let erf = rten_vecmath::Erf {}.eval(isa, ops.mul(x, ops.splat(FRAC_1_SQRT_2)));
        // The floor keeps the result clear of subnormal numbers, which are slow.
        let exponent = ops.max(ops.mul(ops.mul(x, x), ops.splat(-0.5)), ops.splat(-30.0));
        let bell = rten_vecmath::Exp {}.eval(isa, exponent);
        let scaled = ops.mul(x, ops.splat(TAU.sqrt().recip()));
        ops.mul_add(scaled, bell, ops.mul_add(erf, half, half))
    }
}
