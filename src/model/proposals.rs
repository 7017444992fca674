//! The best few values that a slot's scores propose.

use std::ops::Range;

use super::logit::Question;
use super::passage::{Passage, Spot};
use crate::{Proposal, Reading, Speaker};

/// How many values are proposed for a slot.
const BEST: usize = 4;
/// How many starts, and how many ends, are tried.
const TRIED: usize = 6;

/// Where a value starts, and where it ends. `None` is "nowhere".
pub(crate) type Ends = [Question<Option<Spot>>; 2];

/// The best spans of whole words. They share the probability that there is one.
pub(crate) fn spans(ends: &Ends, passage: &Passage, outputs: &[f32]) -> Vec<Proposal> {
    let [starts, ends] = ends.each_ref().map(|question| question.answers(outputs));
    let none = |answers: &[(Option<Spot>, f32)]| {
        answers.iter().find(|(spot, _)| spot.is_none()).map_or(0.0, |a| a.1)
    };
    let present = 1.0 - (none(&starts) + none(&ends)) / 2.0;
    let likeliest = |answers: &[(Option<Spot>, f32)], at: fn(&Range<usize>) -> usize| {
        let mut spots: Vec<(Spot, f32)> =
            answers.iter().filter_map(|&(spot, p)| Some((spot?, p))).collect();
        spots.retain(|(spot, _)| {
            let side = passage.side(spot.speaker);
            side.is_boundary(at(&side.pieces[spot.piece].bytes))
        });
        spots.sort_by(|a, b| b.1.total_cmp(&a.1));
        spots.truncate(TRIED);
        spots
    };
    let ends = likeliest(&ends, |bytes| bytes.end);
    let mut spans = Vec::new();
    for (start, p) in likeliest(&starts, |bytes| bytes.start) {
        let follows =
            |(end, _): &&(Spot, f32)| end.speaker == start.speaker && end.piece >= start.piece;
        for &(end, q) in ends.iter().filter(follows) {
            let reading = passage.reading(start.speaker, start.piece, end.piece);
            spans.push(Proposal { reading, probability: p * q });
        }
    }
    let total = spans.iter().map(|span| span.probability).sum::<f32>().max(1e-30);
    spans.iter_mut().for_each(|span| span.probability *= present / total);
    best(spans)
}

/// As [`spans`], or none where it is likelier that there is none.
pub(crate) fn likely_spans(ends: &Ends, passage: &Passage, outputs: &[f32]) -> Vec<Proposal> {
    let spans = spans(ends, passage, outputs);
    let present: f32 = spans.iter().map(|span| span.probability).sum();
    if present > 0.5 { spans } else { Vec::new() }
}

/// The likeliest few proposals, in order.
pub(crate) fn best(mut proposals: Vec<Proposal>) -> Vec<Proposal> {
    proposals.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    proposals.truncate(BEST);
    proposals
}

pub(crate) fn member(speaker: Speaker, index: usize, probability: f32) -> Proposal {
    Proposal { reading: Reading::Member { speaker, index }, probability }
}
