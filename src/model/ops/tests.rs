//! Each CPU kernel against burn's own operations, in results and in gradients.

use std::sync::Arc;

use burn::tensor::{Device, Tensor, activation};

use super::*;
use crate::model::matrix::{PRODUCT_RANGE, Quantized};

fn random(seed: u64, [rows, columns]: [usize; 2]) -> Tensor<2> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let values = (0..rows * columns).map(|_| rng.f32() * 4.0 - 2.0).collect();
    matrix(values, columns, &Device::flex().autodiff()).require_grad()
}

/// Asserts that two operations agree within `tolerance` of the largest element.
fn assert_same<const N: usize>(
    shapes: [[usize; 2]; N],
    tolerance: f32,
    operations: [&dyn Fn([Tensor<2>; N]) -> Tensor<2>; 2],
) {
    let [fast, plain] = operations.map(|operation| {
        let inputs: [Tensor<2>; N] = std::array::from_fn(|i| random(i as u64, shapes[i]));
        let y = operation(inputs.clone());
        let gradients = (y.clone() * random(99, y.dims())).sum().backward();
        let all = inputs.iter().map(|x| x.grad(&gradients).unwrap()).chain([y]);
        all.map(|x| floats(x).unwrap()).collect::<Vec<_>>()
    });
    for (index, (fast, plain)) in fast.iter().zip(&plain).enumerate() {
        assert_eq!(fast.len(), plain.len());
        let largest = plain.iter().fold(0.0, |m, x| x.abs().max(m));
        for (a, b) in fast.iter().zip(plain) {
            assert!((a - b).abs() <= tolerance * largest, "tensor {index}: {a} against {b}");
        }
    }
}

#[test]
fn gelu_matches() {
    assert_same([[7, 37]], 1e-5, [&|[x]| gelu(x), &|[x]| activation::gelu(x)]);
}

#[test]
fn norm_matches() {
    let norm = |gain, bias| Norm { gain, bias, epsilon: 1e-12 };
    assert_same(
        [[9, 48], [9, 48], [1, 48], [1, 48]],
        1e-5,
        [&|[x, skip, g, b]| norm(g, b).of_sum(x, skip), &|[x, skip, g, b]| {
            norm(g, b).portable(x + skip)
        }],
    );
}

#[test]
fn attention_matches() {
    let mut plan = Plan::default();
    let view = |rows, own: [_; 2], cached: [_; 2]| View {
        rows,
        own: own.into(),
        cached: cached.into(),
        is_damped: true,
    };
    plan.add(&[
        view(0..19, [0..19, 20..23], [0..3, 5..7]),
        view(19..23, [2..5, 19..23], [6..9, 0..0]),
    ]);
    plan.add(&[view(23..26, [23..26, 0..0], [0..0, 0..0])]);
    let plan = Arc::new(plan);
    assert_same(
        [[26, 192], [9, 128]],
        1e-4,
        [&|[qkv, cached]| attention(qkv, Some(&cached), &plan, 2), &|[qkv, cached]| {
            attention::portable(qkv, cached, &plan, 2)
        }],
    );
}

fn packed(weight: Tensor<2>) -> Arc<Packed> {
    let columns = weight.dims()[1];
    Arc::new(Packed::new(&Quantized::new(&floats(weight).unwrap(), columns, PRODUCT_RANGE)))
}

fn integer_layer(weight: Tensor<2>, bias: Tensor<2>) -> Linear {
    let (forward, backward) = (packed(weight.clone()), Some(packed(weight.clone().transpose())));
    Linear { weight, bias, products: Some(Products { forward, backward }) }
}

#[test]
fn integer_products_match_within_rounding() {
    assert_same(
        [[150, 64], [40, 64], [1, 40]],
        0.02,
        [&|[x, weight, bias]| integer_layer(weight, bias).forward(x), &|[x, weight, bias]| {
            Linear { weight, bias, products: None }.forward(x)
        }],
    );
}

#[test]
fn integer_products_do_not_saturate_at_the_extremes() {
    let device = Device::flex();
    let layer = integer_layer(Tensor::ones([16, 256], &device), Tensor::zeros([1, 16], &device));
    for y in floats(layer.forward(Tensor::ones([8, 256], &device))).unwrap() {
        assert!((y - 256.0).abs() < 1e-2, "{y}");
    }
}
