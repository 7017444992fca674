//! How a network gets its parameters, whether from a file or from the trainer.

use std::sync::Arc;

use burn::tensor::{Device, Tensor};

use super::matrix::{Elements, Matrix, PRODUCT_RANGE, Weights};
use super::ops::{Linear, Norm, Packed, Products};
use crate::{Error, Result};

/// Hands out parameters by name, each with the shape that is asked for.
pub(crate) trait Params {
    fn tensor(&mut self, name: &str, shape: [usize; 2]) -> Result<Tensor<2>>;

    /// The weight of a large layer, with its integer form where that is to be used.
    fn product(&mut self, name: &str, shape: [usize; 2]) -> Result<(Tensor<2>, Option<Products>)>;

    /// A layer that is stored, and multiplied, as integers.
    fn large_linear(&mut self, name: &str, inputs: usize, outputs: usize) -> Result<Linear> {
        let (weight, products) = self.product(&format!("{name}.weight"), [outputs, inputs])?;
        let bias = self.tensor(&format!("{name}.bias"), [1, outputs])?;
        Ok(Linear { weight, bias, products })
    }

    /// A layer that stays in floats.
    fn small_linear(&mut self, name: &str, inputs: usize, outputs: usize) -> Result<Linear> {
        Ok(Linear {
            weight: self.tensor(&format!("{name}.weight"), [outputs, inputs])?,
            bias: self.tensor(&format!("{name}.bias"), [1, outputs])?,
            products: None,
        })
    }

    fn norm(&mut self, name: &str, width: usize, epsilon: f32) -> Result<Norm> {
        Ok(Norm {
            gain: self.tensor(&format!("{name}.weight"), [1, width])?,
            bias: self.tensor(&format!("{name}.bias"), [1, width])?,
            epsilon,
        })
    }
}

/// Takes a matrix out of `weights`, and checks its shape.
pub(crate) fn take_matrix(weights: &mut Weights, name: &str, shape: [usize; 2]) -> Result<Matrix> {
    let matrix = weights.remove(name).ok_or_else(|| Error::model_part(name, "it is missing"))?;
    if matrix.shape != shape {
        let cause = format!("its shape is {:?}, not {shape:?}", matrix.shape);
        return Err(Error::model_part(name, cause));
    }
    Ok(matrix)
}

/// Stored weights, for a network that only predicts.
pub(crate) struct Stored<'a> {
    pub weights: Weights,
    pub device: &'a Device,
}

impl Params for Stored<'_> {
    fn tensor(&mut self, name: &str, shape: [usize; 2]) -> Result<Tensor<2>> {
        Ok(take_matrix(&mut self.weights, name, shape)?.tensor(self.device))
    }

    fn product(&mut self, name: &str, shape: [usize; 2]) -> Result<(Tensor<2>, Option<Products>)> {
        let matrix = take_matrix(&mut self.weights, name, shape)?;
        match &matrix.elements {
            Elements::Quantized(weight) if *self.device == Device::flex() => {
                let largest = weight.values.iter().fold(0, |m, x| x.unsigned_abs().max(m));
                if largest > PRODUCT_RANGE.unsigned_abs() {
                    return Err(Error::model_part(name, "it has weights of more than seven bits"));
                }
                let products = Products { forward: Arc::new(Packed::new(weight)), backward: None };
                Ok((Tensor::zeros([1, 1], self.device), Some(products)))
            }
            _ => Ok((matrix.tensor(self.device), None)),
        }
    }
}
