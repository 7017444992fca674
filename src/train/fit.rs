//! The loss: for each question, the negative log of the probability of its right answers.

use crate::model::logit::{Logit, Question};
use crate::model::passage::Spot;
use crate::model::proposals::Ends;

/// The network's outputs, and the loss and its gradient at them.
pub(super) struct Fit<'a> {
    pub outputs: &'a [f32],
    pub gradient: Vec<f32>,
    pub loss: f32,
}

impl<'a> Fit<'a> {
    pub fn new(outputs: &'a [f32]) -> Self {
        Self { gradient: vec![0.0; outputs.len()], outputs, loss: 0.0 }
    }

    /// Adds one question's loss, where `credit` says how right each answer is. Returns each
    /// answer's share of the credit earned, or nothing if no answer is right.
    pub fn partial<A: Copy>(
        &mut self,
        question: &Question<A>,
        weight: f32,
        credit: impl Fn(A) -> f32,
    ) -> Vec<(A, f32)> {
        let answers = question.answers(self.outputs);
        let earned: f32 = answers.iter().map(|&(answer, p)| p * credit(answer)).sum();
        if earned < f32::MIN_POSITIVE {
            return Vec::new();
        }
        self.loss -= weight * earned.ln();
        let share = |((answer, p), (_, logit)): ((A, f32), &(A, Logit))| {
            let share = p * credit(answer) / earned;
            // Subnormal gradients would slow every product after them.
            if (p - share).abs() > 1e-7 {
                for term in logit.terms() {
                    self.gradient[term.position] += weight * term.weight * (p - share);
                }
            }
            (answer, share)
        };
        answers.into_iter().zip(&question.0).map(share).collect()
    }

    /// With no spans, the right answer is none.
    pub fn ends(&mut self, questions: &Ends, weight: f32, spans: &[[Spot; 2]]) {
        for (end, question) in questions.iter().enumerate() {
            self.ask(question, weight, |spot| {
                spot.map_or(spans.is_empty(), |spot| spans.iter().any(|span| span[end] == spot))
            });
        }
    }

    pub fn ask<A: Copy>(
        &mut self,
        question: &Question<A>,
        weight: f32,
        is_right: impl Fn(A) -> bool,
    ) {
        self.partial(question, weight, |answer| f32::from(is_right(answer)));
    }
}
