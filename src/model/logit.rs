//! Softmaxes over sums of the network's outputs. Tracking reads the probabilities, and training
//! pushes them toward the labels.

/// The most terms in a [`Logit`].
const TERMS: usize = 12;

/// One of the network's outputs, times a constant.
#[derive(Clone, Copy, Default)]
pub(crate) struct Term {
    pub position: usize,
    pub weight: f32,
}

/// A weighted sum of the network's outputs, and a constant.
#[derive(Clone, Copy, Default)]
pub(crate) struct Logit {
    terms: [Term; TERMS],
    count: usize,
    prior: f32,
}

impl Logit {
    pub fn of(position: usize) -> Self {
        Self::default().plus(position, 1.0)
    }

    pub fn constant(prior: f32) -> Self {
        Self { prior, ..Self::default() }
    }

    pub fn plus(mut self, position: usize, weight: f32) -> Self {
        if weight != 0.0 {
            self.terms[self.count] = Term { position, weight };
            self.count += 1;
        }
        self
    }

    pub fn plus_all(mut self, other: &Self, weight: f32) -> Self {
        self.prior += other.prior * weight;
        other.terms().iter().fold(self, |sum, term| sum.plus(term.position, term.weight * weight))
    }

    pub fn terms(&self) -> &[Term] {
        &self.terms[..self.count]
    }

    pub fn value(&self, outputs: &[f32]) -> f32 {
        self.terms().iter().fold(self.prior, |sum, term| sum + outputs[term.position] * term.weight)
    }
}

/// Answers that exclude each other.
pub(crate) struct Question<A>(pub Vec<(A, Logit)>);

impl<A: Copy> Question<A> {
    /// Each answer with its probability.
    pub fn answers(&self, outputs: &[f32]) -> Vec<(A, f32)> {
        let mut answers: Vec<(A, f32)> =
            self.0.iter().map(|(a, logit)| (*a, logit.value(outputs))).collect();
        let highest = answers.iter().fold(f32::MIN, |highest, (_, x)| highest.max(*x));
        answers.iter_mut().for_each(|(_, x)| *x = (*x - highest).max(-40.0).exp());
        let total: f32 = answers.iter().map(|(_, x)| x).sum();
        answers.iter_mut().for_each(|(_, x)| *x /= total);
        answers
    }

    /// The probability of the answers that `holds` picks.
    pub fn chance(&self, outputs: &[f32], holds: impl Fn(A) -> bool) -> f32 {
        self.answers(outputs).into_iter().filter(|&(answer, _)| holds(answer)).map(|a| a.1).sum()
    }
}

impl Question<bool> {
    pub fn whether(logit: Logit) -> Self {
        Self(vec![(true, logit), (false, Logit::default())])
    }

    pub fn yes(&self, outputs: &[f32]) -> f32 {
        self.chance(outputs, |answer| answer)
    }
}
