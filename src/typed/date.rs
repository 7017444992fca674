//! Days. One that is named without its year, month or week is the next such day.

use jiff::ToSpan;
use jiff::civil::Date;

use super::duration;
use super::words::without;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const FILLERS: [&str; 14] = [
    "on",
    "the",
    "of",
    "for",
    "by",
    "until",
    "st",
    "nd",
    "rd",
    "th",
    "later",
    "morning",
    "afternoon",
    "evening",
];

/// A day and month that passed within this many days may mean either year.
const JUST_PASSED: i32 = 60;

/// The position of a name, which may be cut to three letters or more.
fn position(names: &[&str], word: &str) -> Option<i8> {
    names.iter().position(|name| word.len() >= 3 && name.starts_with(word)).map(|at| at as i8)
}

pub(super) fn readings(words: &[&str], today: Date) -> Vec<Date> {
    let words = without(words, &FILLERS);
    let words = words.strip_suffix(&["night"]).filter(|rest| rest != &["last"]).unwrap_or(&words);
    let weekday = |word: &str| position(&WEEKDAYS, word);
    let mut dates = relative(words, today).or_else(|| by_weekday(words, today)).unwrap_or_else(
        || match words {
            [first, rest @ ..] if weekday(first).is_some() => {
                let mut dates = by_calendar(rest, today).unwrap_or_default();
                dates.retain(|date| Some(date.weekday().to_monday_zero_offset()) == weekday(first));
                dates
            }
            _ => by_calendar(words, today).unwrap_or_default(),
        },
    );
    dates.sort();
    dates
}

fn relative(words: &[&str], today: Date) -> Option<Vec<Date>> {
    let span = match words {
        ["today" | "tonight" | "now" | "this"] => 0.days(),
        ["tomorrow" | "tmrw"] => 1.day(),
        ["day", "after", "tomorrow"] => 2.days(),
        ["yesterday"] | ["last", "night"] => (-1).day(),
        ["day", "before", "yesterday"] => (-2).days(),
        ["in", rest @ .., "time"] | ["in", rest @ ..] | [rest @ .., "from", "now" | "today"] => {
            duration::read(rest)?
        }
        [rest @ .., "ago"] => -duration::read(rest)?,
        _ => return None,
    };
    let is_whole_days = span.get_hours() == 0 && span.get_minutes() == 0 && span.get_seconds() == 0;
    Some(today.checked_add(span).ok().filter(|_| is_whole_days).into_iter().collect())
}

/// Weeks start on Monday.
fn by_weekday(words: &[&str], today: Date) -> Option<Vec<Date>> {
    let named =
        words.iter().enumerate().find_map(|(at, word)| Some((at, position(&WEEKDAYS, word)?)));
    let (at, weekday) = named?;
    let this_week = weekday - today.weekday().to_monday_zero_offset();
    let (coming, after_today) = (this_week.rem_euclid(7), (this_week - 1).rem_euclid(7) + 1);
    let offsets = match [&words[..at], &words[at + 1..]].concat()[..] {
        [] => [coming, after_today],
        ["this"] => [coming; 2],
        ["coming"] | ["this", "coming"] => [after_today; 2],
        // Said on a Monday, "next Friday" is this week's to some and next week's to others.
        ["next"] => [after_today, this_week + 7],
        ["last"] | ["this", "past"] => [coming - 7; 2],
        ["this", "week"] => [this_week; 2],
        ["next", "week"] => [this_week + 7; 2],
        ["last", "week"] => [this_week - 7; 2],
        _ => return None,
    };
    offsets.into_iter().map(|days| today.checked_add(days.days()).ok()).collect()
}

fn by_calendar(words: &[&str], today: Date) -> Option<Vec<Date>> {
    let month = |word: &str| position(&MONTHS, word).map(|at| at + 1);
    let in_month = |day: &str, ahead: i32| {
        let first = today.first_of_month().checked_add(ahead.months()).ok()?;
        Date::new(first.year(), first.month(), day.parse().ok()?).ok()
    };
    Some(match *words {
        [day, "this", "month"] => vec![in_month(day, 0)?],
        [day, "next", "month"] => vec![in_month(day, 1)?],
        [day, "last", "month"] => vec![in_month(day, -1)?],
        [word] if word.contains(['/', '-', '.']) => numeric(word, today)?,
        [day] => vec![(0..3).filter_map(|ahead| in_month(day, ahead)).find(|&date| date >= today)?],
        [a, b, ref rest @ ..] => {
            let (month, day) =
                month(a).map(|month| (month, b)).or(month(b).map(|month| (month, a)))?;
            let year = match *rest {
                [] => None,
                ["this", "year"] => Some(today.year()),
                ["next", "year"] => Some(today.year() + 1),
                ["last", "year"] => Some(today.year() - 1),
                [year] if year.len() == 4 => Some(year.parse().ok()?),
                _ => return None,
            };
            in_year(year, month, day.parse().ok()?, today)
        }
        [] => return None,
    })
}

fn in_year(year: Option<i16>, month: i8, day: i8, today: Date) -> Vec<Date> {
    let date = |year| Date::new(year, month, day).ok();
    if let Some(year) = year {
        return date(year).into_iter().collect();
    }
    let (past, future): (Vec<Date>, Vec<Date>) =
        (today.year() - 1..=today.year() + 4).filter_map(date).partition(|&date| date < today);
    past.into_iter()
        .filter(|&date| (today - date).get_days() <= JUST_PASSED)
        .chain(future.first().copied())
        .collect()
}

/// Year first, or day and month in either order.
fn numeric(word: &str, today: Date) -> Option<Vec<Date>> {
    let parts: Vec<&str> = word.split(['/', '-', '.']).collect();
    let (a, b, year) = match parts[..] {
        [year, month, day] if year.len() == 4 => {
            return Some(in_year(
                Some(year.parse().ok()?),
                month.parse().ok()?,
                day.parse().ok()?,
                today,
            ));
        }
        [a, b] => (a, b, None),
        [a, b, year] if year.len() == 4 => (a, b, Some(year.parse().ok()?)),
        [a, b, year] if year.len() == 2 => {
            // The latest such year up to twenty ahead.
            let latest = today.year() + 20;
            (a, b, Some(latest - (latest - year.parse::<i16>().ok()?).rem_euclid(100)))
        }
        _ => return None,
    };
    let (a, b) = (a.parse().ok()?, b.parse().ok()?);
    Some([in_year(year, a, b, today), in_year(year, b, a, today)].concat())
}
