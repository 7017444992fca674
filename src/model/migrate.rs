//! Brings the weights of an earlier format up to date.

use super::matrix::{Matrix, Weights};
use super::one_pass::UNARY;

/// How many features, and how many heads, format 1 used. It had room for more.
const FEATURES_1: usize = 92;
const UNARY_1: usize = 14;

/// Format 2 has more features and heads. Each only adds to a score, so with weights of zero it
/// changes nothing until it is trained.
pub(super) fn from_format_1(weights: &mut Weights) {
    for (name, matrix) in weights {
        let [rows, columns] = matrix.shape;
        // A checkpoint's moments are named after their parameter, and have its shape.
        let is = |part: &str| name.starts_with(part);
        let (kept, shape) = if is("inputs.features.weight") {
            ([rows, FEATURES_1], [rows, columns])
        } else if is("heads.unary.weight") || is("heads.shortcut.weight") {
            ([UNARY_1, columns], [UNARY, columns])
        } else if is("heads.unary.bias") || is("heads.shortcut.bias") {
            ([rows, UNARY_1], [rows, UNARY])
        } else {
            continue;
        };
        let old = matrix.floats();
        let element = |at: usize| {
            let (row, column) = (at / shape[1], at % shape[1]);
            let is_kept = row < kept[0].min(rows) && column < kept[1].min(columns);
            if is_kept { old[row * columns + column] } else { 0.0 }
        };
        *matrix = Matrix::new((0..shape[0] * shape[1]).map(element).collect(), shape);
    }
}
