//! Brings the weights of an earlier format up to date.

use super::matrix::{Matrix, Weights};
use super::one_pass::UNARY;

/// How many features and heads a format used. It had room for more.
struct Used {
    features: usize,
    heads: usize,
}

/// Later formats have more features and heads. Each only adds to a score, so with weights of zero
/// it changes nothing until it is trained.
pub(super) fn from_format(version: u32, weights: &mut Weights) {
    let Used { features, heads } = match version {
        1 => Used { features: 92, heads: 14 },
        2 => Used { features: 104, heads: UNARY },
        _ => return,
    };
    for (name, matrix) in weights {
        let [rows, columns] = matrix.shape;
        // A checkpoint's moments are named after their parameter, and have its shape.
        let is = |part: &str| name.starts_with(part);
        let (kept, shape) = if is("inputs.features.weight") {
            ([rows, features], [rows, columns])
        } else if is("heads.shortcut.weight") {
            ([heads, features], [UNARY, columns])
        } else if is("heads.unary.weight") {
            ([heads, columns], [UNARY, columns])
        } else if is("heads.unary.bias") || is("heads.shortcut.bias") {
            ([rows, heads], [rows, UNARY])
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
