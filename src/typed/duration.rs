//! Lengths of time.

use jiff::Span;

use super::number::leading;
use super::words::without;

const DAY: f64 = 86_400.0;

/// The months and the seconds in a unit.
fn unit(word: &str) -> Option<[f64; 2]> {
    Some(match word.strip_suffix('s').filter(|stem| !stem.is_empty()).unwrap_or(word) {
        "s" | "sec" | "second" => [0.0, 1.0],
        "min" | "minute" => [0.0, 60.0],
        "h" | "hr" | "hour" => [0.0, 3600.0],
        "d" | "day" | "night" => [0.0, DAY],
        "wk" | "week" => [0.0, 7.0 * DAY],
        "fortnight" => [0.0, 14.0 * DAY],
        "month" => [1.0, 0.0],
        "yr" | "year" => [12.0, 0.0],
        _ => return None,
    })
}

pub(super) fn read(words: &[&str]) -> Option<Span> {
    let words = without(words, &["for", "about", "around", "of", "long"]);
    let (mut rest, mut months, mut days, mut seconds) = (&words[..], 0.0, 0.0, 0.0);
    loop {
        let (mut count, after) = match rest {
            ["a", "quarter", "an", after @ ..] | ["quarter", "an", after @ ..] => (0.25, after),
            ["3", "quarters", "an", after @ ..] => (0.75, after),
            ["a" | "an", after @ ..] if leading(rest).is_none() => (1.0, after),
            _ => leading(rest)?,
        };
        let [in_months, in_seconds] = unit(after.first()?)?;
        rest = &after[1..];
        if let ["and", "a", "half", after @ ..] = rest {
            (count, rest) = (count + 0.5, after);
        }
        months += count * in_months;
        // Whole days stay days, which are not always 24 hours long.
        let whole_days = if in_seconds >= DAY { (count * in_seconds / DAY).floor() } else { 0.0 };
        days += whole_days;
        seconds += count * in_seconds - whole_days * DAY;
        rest = rest.strip_prefix(&["and"]).unwrap_or(rest);
        if count < 0.0 || months.fract() != 0.0 {
            return None;
        } else if rest.is_empty() {
            let milliseconds = (seconds * 1000.0).round() as i64;
            let span = Span::new().try_months(months as i64).ok()?.try_days(days as i64).ok()?;
            let span =
                span.try_hours(milliseconds / 3_600_000).ok()?.minutes(milliseconds / 60_000 % 60);
            return Some(span.seconds(milliseconds / 1000 % 60).milliseconds(milliseconds % 1000));
        }
    }
}
