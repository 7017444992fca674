//! SPPD's Algorithm 1, the probabilistic average.

use crate::Status;

/// What [`algorithm1`] makes of a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The slot stays as it is.
    Unchanged,
    /// It takes the best extracted value.
    Extracted,
    /// It is active, and its value must be found in the history.
    Missing,
    /// Any value will do.
    DontCare,
    /// Its value is taken back. The published algorithm has no such status.
    Cleared,
}

/// Weighs a slot's status against the probability of its best extracted value.
///
/// The value is taken when the mean of that probability and [`Status::active`] is above
/// `threshold`, even if the likeliest status is "unchanged". With no threshold, the status decides
/// alone.
///
/// ```
/// use sppd_dst::Status;
/// use sppd_dst::policy::{Outcome, algorithm1};
///
/// assert_eq!(algorithm1(Status::active(0.3), Some(0.9), Some(0.5)), Outcome::Extracted);
/// assert_eq!(algorithm1(Status::active(0.3), Some(0.9), None), Outcome::Unchanged);
/// ```
pub fn algorithm1(status: Status, value: Option<f32>, threshold: Option<f32>) -> Outcome {
    let others = [
        (Outcome::Missing, status.active),
        (Outcome::DontCare, status.dontcare),
        (Outcome::Cleared, status.cleared),
    ];
    let first = (Outcome::Unchanged, status.unchanged);
    let (likeliest, _) =
        others.into_iter().fold(first, |best, next| if next.1 > best.1 { next } else { best });
    let is_sure = value.is_some_and(|probability| match threshold {
        Some(threshold) => (status.active + probability) / 2.0 > threshold,
        None => likeliest == Outcome::Missing,
    });
    match likeliest {
        Outcome::Unchanged | Outcome::Missing if is_sure => Outcome::Extracted,
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const T: Option<f32> = Some(0.5);

    #[test]
    fn a_sure_value_overrules_an_unchanged_status() {
        assert_eq!(algorithm1(Status::active(0.25), Some(0.875), T), Outcome::Extracted);
        assert_eq!(algorithm1(Status::active(0.25), Some(0.5), T), Outcome::Unchanged);
    }

    #[test]
    fn an_active_slot_with_an_unsure_value_is_missing() {
        assert_eq!(algorithm1(Status::active(0.75), Some(0.5), T), Outcome::Extracted);
        assert_eq!(algorithm1(Status::active(0.75), Some(0.125), T), Outcome::Missing);
    }

    #[test]
    fn a_mean_equal_to_the_threshold_is_not_sure() {
        assert_eq!(algorithm1(Status::active(0.25), Some(0.75), T), Outcome::Unchanged);
        assert_eq!(algorithm1(Status::active(0.75), Some(0.25), T), Outcome::Missing);
        assert_eq!(algorithm1(Status::active(0.25), Some(0.7501), T), Outcome::Extracted);
        assert_eq!(algorithm1(Status::active(0.25), Some(0.75), Some(0.49)), Outcome::Extracted);
    }

    #[test]
    fn a_certain_status_does_not_make_up_for_no_value() {
        assert_eq!(algorithm1(Status::active(1.0), None, T), Outcome::Missing);
        assert_eq!(algorithm1(Status::active(0.0), None, T), Outcome::Unchanged);
    }

    #[test]
    fn dontcare_and_cleared_win_whatever_the_value() {
        let status = |dontcare, cleared| Status { unchanged: 0.1, active: 0.4, dontcare, cleared };
        for value in [None, Some(0.0), Some(1.0)] {
            assert_eq!(algorithm1(status(0.5, 0.0), value, T), Outcome::DontCare);
            assert_eq!(algorithm1(status(0.0, 0.5), value, T), Outcome::Cleared);
        }
    }

    #[test]
    fn without_a_threshold_the_status_decides() {
        assert_eq!(algorithm1(Status::active(0.4), Some(1.0), None), Outcome::Unchanged);
        assert_eq!(algorithm1(Status::active(0.6), Some(0.01), None), Outcome::Extracted);
        assert_eq!(algorithm1(Status::active(0.6), None, None), Outcome::Missing);
    }
}
