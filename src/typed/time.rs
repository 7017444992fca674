//! Times of day, and instants.

use jiff::civil::{DateTime, Time};
use jiff::{Timestamp, ToSpan, ZonedDateTime};

use super::words::without;
use super::{date, duration};

const FILLERS: [&str; 14] = [
    "at", "in", "the", "o", "clock", "oclock", "around", "about", "by", "for", "this", "sharp",
    "a", "t",
];

/// What says which half of the day is meant.
#[derive(Clone, Copy, PartialEq)]
enum Period {
    Am,
    Pm,
    Morning,
    Afternoon,
    Night,
}

fn period(word: &str) -> Option<Period> {
    Some(match word {
        "am" => Period::Am,
        "pm" => Period::Pm,
        "morning" => Period::Morning,
        "afternoon" | "evening" => Period::Afternoon,
        "night" | "tonight" => Period::Night,
        _ => return None,
    })
}

/// "In ten minutes", "an hour ago".
fn relative(words: &[&str], now: &ZonedDateTime) -> Option<ZonedDateTime> {
    let span = match words {
        ["now"] | ["right", "now"] => 0.seconds(),
        ["in", rest @ ..] | [rest @ .., "from", "now"] => duration::read(rest)?,
        [rest @ .., "ago"] => -duration::read(rest)?,
        _ => return None,
    };
    now.checked_add(span).ok()
}

pub(super) fn readings(words: &[&str], now: &ZonedDateTime) -> Vec<Time> {
    match relative(words, now) {
        Some(instant) => vec![instant.time()],
        // "In 20" is a wait with no unit.
        None if matches!(words, ["in", _]) => Vec::new(),
        None => on_clock(words, words).unwrap_or_default(),
    }
}

/// Reads `words`, with a period from anywhere in `context`.
fn on_clock(words: &[&str], context: &[&str]) -> Option<Vec<Time>> {
    let periods = || context.iter().filter_map(|word| period(word));
    let named =
        periods().find(|period| matches!(period, Period::Am | Period::Pm)).or(periods().next());
    let mut words = without(words, &FILLERS);
    words.retain(|word| period(word).is_none());
    let minutes = |word: &str| word.parse::<i64>().ok().filter(|n| (0..60).contains(n));
    let (hour, offset) = match words[..] {
        ["half", "past", hour] | ["half", hour] => (hour, 30),
        ["quarter", "past" | "after", hour] => (hour, 15),
        ["quarter", "to" | "till", hour] => (hour, -15),
        [count, "past" | "after", hour] | [count, "minutes", "past" | "after", hour] => {
            (hour, minutes(count)?)
        }
        [count, "minutes", "to" | "till", hour] => (hour, -minutes(count)?),
        // "7 to 9" is a range.
        [count, "to" | "till", hour] => (hour, -minutes(count).filter(|n| n % 5 == 0)?),
        [hour, minute] | [hour, "h", minute] if minute.len() == 2 => (hour, minutes(minute)?),
        ["12", hour @ ("noon" | "midnight")] => (hour, 0),
        [word] => match word.split([':', '.']).collect::<Vec<_>>()[..] {
            [hour, minute] | [hour, minute, "00"] if minute.len() == 2 => (hour, minutes(minute)?),
            [digits]
                if (3..=4).contains(&digits.len())
                    && digits.bytes().all(|b| b.is_ascii_digit()) =>
            {
                (&digits[..digits.len() - 2], minutes(&digits[digits.len() - 2..])?)
            }
            [hour] => (hour, 0),
            _ => return None,
        },
        _ => return None,
    };
    let hours: Vec<i8> = match (hour, hour.parse().ok(), named) {
        ("noon" | "midday", ..) => vec![12],
        ("midnight", ..) => vec![0],
        (_, Some(13..), Some(Period::Am | Period::Morning)) | (_, Some(..0) | None, _) => {
            return None;
        }
        (_, Some(hour @ (0 | 13..)), _) => vec![hour],
        (_, Some(hour), None)
            if words.iter().any(|word| word.starts_with('0') && word.len() > 2) =>
        {
            vec![hour]
        }
        (_, Some(hour), None) => vec![hour % 12, hour % 12 + 12],
        // A quarter to twelve in the morning is before noon, and in the evening before midnight.
        (_, Some(12), Some(Period::Morning)) if offset < 0 => vec![12],
        (_, Some(12), Some(Period::Afternoon)) if offset < 0 => vec![0],
        (_, Some(hour), Some(Period::Am | Period::Morning))
        | (_, Some(hour @ (..=4 | 12)), Some(Period::Night)) => vec![hour % 12],
        (_, Some(hour), Some(_)) => vec![hour % 12 + 12],
    };
    hours
        .into_iter()
        .map(|hour| Some(Time::new(hour, 0, 0, 0).ok()?.wrapping_add(offset.minutes())))
        .collect()
}

/// A day and a time in either order, or a time alone, which is the next such time.
pub(super) fn instants(text: &str, words: &[&str], now: &ZonedDateTime) -> Vec<ZonedDateTime> {
    let exact = text
        .parse::<Timestamp>()
        .ok()
        .map(|instant| instant.to_zoned_datetime(now.time_zone().clone()));
    if let Some(instant) = exact.or_else(|| relative(words, now)) {
        return vec![instant];
    }
    // A day alone has no time, though its year may look like one.
    if matches!(words, ["in", _])
        || words.len() > 1
            && !words.iter().any(|word| period(word).is_some())
            && !date::readings(words, now.date()).is_empty()
    {
        return Vec::new();
    }
    let is_past_midnight = |time: Time| {
        time.hour() < 5 && words.iter().any(|word| ["night", "tonight", "midnight"].contains(word))
    };
    let is_today = words.iter().any(|word| ["this", "tonight"].contains(word));
    let mut local: Vec<DateTime> = Vec::new();
    for time in on_clock(words, words).unwrap_or_default() {
        let date = if time >= now.time() || is_today && !is_past_midnight(time) {
            Ok(now.date())
        } else {
            now.date().tomorrow()
        };
        local.extend(date.ok().map(|date| date.to_datetime(time)));
    }
    for (first, second) in (1..words.len())
        .filter(|_| local.is_empty())
        .map(|at| words.split_at(at))
        .collect::<Vec<_>>()
    {
        for (day, time) in [(first, second), (second, first)] {
            for time in on_clock(time, words).unwrap_or_default() {
                // One at night on Friday is early on Saturday.
                let is_next_day = is_past_midnight(time);
                let dates = date::readings(day, now.date()).into_iter();
                local.extend(
                    dates
                        .filter_map(|date| date.checked_add(i8::from(is_next_day).days()).ok())
                        .map(|date| date.to_datetime(time)),
                );
            }
        }
    }
    local.sort();
    local.dedup();
    // Where the clocks change, a local time has two readings.
    let zoned = |local| {
        let instant = now.time_zone().to_ambiguous_zoned_datetime(local);
        [instant.clone().earlier(), instant.later()].into_iter().flatten()
    };
    local.into_iter().flat_map(zoned).collect()
}
