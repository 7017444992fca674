//! Runs a CPU kernel as one burn operation, with or without gradients.

use burn::backend::Flex;
use burn::backend::flex::FlexTensor;
use burn::tensor::{Tensor, TensorData};
use rten_simd::{Isa, SimdOp};

/// A row-major matrix in a tensor's own memory.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub values: &'a [f32],
    pub width: usize,
}

impl<'a> Rows<'a> {
    pub fn count(&self) -> usize {
        self.values.len() / self.width
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> &'a [f32] {
        &self.values[index * self.width..][..self.width]
    }
}

/// An operation on `N` matrices whose result has as many rows as the first.
pub(super) trait Kernel<const N: usize>: Clone + Send + std::fmt::Debug + 'static {
    fn forward(&self, inputs: [Rows<'_>; N]) -> Vec<f32>;

    /// The gradient for each input, given the gradient for the result.
    #[cfg(feature = "train")]
    fn backward(&self, inputs: [Rows<'_>; N], gradient: Rows<'_>) -> [Vec<f32>; N];
}

/// Runs `kernel`, or returns `None` if the inputs are not on the flex device.
pub(super) fn run<const N: usize>(
    kernel: &impl Kernel<N>,
    inputs: [&Tensor<2>; N],
) -> Option<Tensor<2>> {
    #[cfg(feature = "train")]
    if inputs[0].is_autodiff() {
        return with_gradients::run(kernel, inputs);
    }
    let inputs = every(inputs.map(|x| x.clone().try_into_primitive::<Flex>().ok()))?;
    let output = forward(kernel, &inputs.map(|x| x.to_contiguous()));
    Some(Tensor::from_primitive::<Flex>(output))
}

/// Whether `x` is on the flex device, and keeps no gradient.
pub(super) fn is_plain(x: &Tensor<2>) -> bool {
    x.clone().try_into_primitive::<Flex>().is_ok()
}

fn every<T, const N: usize>(items: [Option<T>; N]) -> Option<[T; N]> {
    items.into_iter().collect::<Option<Vec<T>>>()?.try_into().ok()
}

fn rows(contiguous: &FlexTensor) -> Rows<'_> {
    Rows {
        values: contiguous.as_slice().expect("the tensor was made contiguous"),
        width: contiguous.layout().shape()[1],
    }
}

/// A tensor of `values` with as many rows as `like`.
fn shaped(values: Vec<f32>, like: &FlexTensor) -> FlexTensor {
    let count = like.layout().shape()[0];
    let shape = [count, values.len() / count];
    FlexTensor::from_data(TensorData::new(values, shape))
}

fn forward<const N: usize>(kernel: &impl Kernel<N>, inputs: &[FlexTensor; N]) -> FlexTensor {
    shaped(kernel.forward(inputs.each_ref().map(rows)), &inputs[0])
}

#[cfg(feature = "train")]
mod with_gradients {
    use burn::backend::Autodiff;
    use burn::backend::autodiff::checkpoint::base::Checkpointer;
    use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
    use burn::backend::autodiff::grads::Gradients;
    use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};

    use super::{Flex, FlexTensor, Kernel, Tensor, every, forward, rows, shaped};

    #[derive(Debug)]
    struct Step<K>(K);

    impl<const N: usize, K: Kernel<N>> Backward<Flex, N> for Step<K> {
        type State = [FlexTensor; N];

        fn backward(self, ops: Ops<Self::State, N>, all: &mut Gradients, _: &mut Checkpointer) {
            let gradient = all.consume::<Flex>(&ops.node).to_contiguous();
            let results = self.0.backward(ops.state.each_ref().map(rows), rows(&gradient));
            for ((parent, input), values) in ops.parents.into_iter().zip(&ops.state).zip(results) {
                if let Some(parent) = parent {
                    all.register::<Flex>(parent.id, shaped(values, input));
                }
            }
        }
    }

    pub fn run<const N: usize>(
        kernel: &impl Kernel<N>,
        inputs: [&Tensor<2>; N],
    ) -> Option<Tensor<2>> {
        let tracked = every(inputs.map(|x| x.clone().try_into_primitive::<Autodiff<Flex>>().ok()))?;
        let inputs = tracked.each_ref().map(|x| x.primitive().to_contiguous());
        let output = forward(kernel, &inputs);
        let step =
            Step(kernel.clone()).prepare::<NoCheckpointing>(tracked.each_ref().map(|x| x.node()));
        Some(Tensor::from_primitive::<Autodiff<Flex>>(match step.compute_bound().stateful() {
            OpsKind::Tracked(step) => step.finish(inputs, output),
            OpsKind::UnTracked(step) => step.finish(output),
        }))
    }
}

/// Runs `work` compiled for the widest vectors that this CPU has. Only code that is inlined
/// gains, so mark the closure and what it calls `#[inline(always)]`.
pub(crate) fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    struct Work<F>(F);
    impl<R, F: FnOnce() -> R> SimdOp for Work<F> {
        type Output = R;

        #[inline(always)]
        fn eval<I: Isa>(self, _: I) -> R {
            (self.0)()
        }
    }
    Work(work).dispatch()
}
