//! Shares the rows of a matrix among threads.
//!
//! Everything in a layer but attention works row by row. A thread that takes its band through all
//! of those steps waits for no other, and finds each step's input in its own cache.

use std::ops::Range;

use burn::tensor::Tensor;
use rayon::prelude::*;

use super::fused;

/// The most rows whose intermediate results stay in cache.
pub(super) const MOST_ROWS: usize = 128;
/// Fewer rows would not repay reading a layer's weights.
const FEWEST_ROWS: usize = 16;

/// A matrix, cut into runs of rows.
pub(crate) struct Bands(Vec<Band>);

struct Band {
    rows: Range<usize>,
    values: Tensor<2>,
}

impl Bands {
    /// A GPU, and a pass that keeps gradients, get one band.
    pub fn new(x: Tensor<2>) -> Self {
        let count = x.dims()[0];
        let bands = count.div_ceil(MOST_ROWS).next_multiple_of(rayon::current_num_threads());
        let size = if fused::is_plain(&x) { count.div_ceil(bands).max(FEWEST_ROWS) } else { count };
        let ranges = (0..count).step_by(size).map(|start| start..count.min(start + size));
        Self(ranges.map(|rows| Band { values: cut(&x, &rows), rows }).collect())
    }

    pub fn map(&self, work: impl Fn(Tensor<2>) -> Tensor<2> + Sync) -> Self {
        self.each(|band| work(band.values.clone()))
    }

    /// Also gives `work` the same rows of `other`.
    pub fn zip(
        &self,
        other: &Tensor<2>,
        work: impl Fn(Tensor<2>, Tensor<2>) -> Tensor<2> + Sync,
    ) -> Self {
        self.each(|band| work(band.values.clone(), cut(other, &band.rows)))
    }

    pub fn join(self) -> Tensor<2> {
        let parts = self.0.into_iter().map(|band| band.values).collect::<Vec<_>>();
        <[_; 1]>::try_from(parts).map_or_else(|parts| Tensor::cat(parts, 0), |[whole]| whole)
    }

    fn each(&self, work: impl Fn(&Band) -> Tensor<2> + Sync) -> Self {
        let next = |band: &Band| Band { rows: band.rows.clone(), values: work(band) };
        Self(self.0.par_iter().with_max_len(1).map(next).collect())
    }
}

fn cut(x: &Tensor<2>, rows: &Range<usize>) -> Tensor<2> {
    if rows.len() == x.dims()[0] { x.clone() } else { x.clone().narrow(0, rows.start, rows.len()) }
}
