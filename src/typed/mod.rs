//! From English words to numbers, dates and the like. Nothing is guessed: text with several
//! readings, or none, stays raw.

mod date;
mod duration;
mod number;
mod time;
mod words;

use jiff::civil::{Date, Time};
use jiff::{SpanFieldwise, ZonedDateTime};

#[cfg(feature = "model")]
pub(crate) use words::digits;

use crate::{Content, Slot, Value, ValueType};

/// Longer text is no number, date or time.
const LONGEST: usize = 200;

/// What a value's text stands for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Typed {
    /// The text of a slot that has no other type.
    Text(String),
    /// A whole number.
    Integer(i64),
    /// Any number.
    Decimal(f64),
    /// True or false.
    Boolean(bool),
    /// An amount of money.
    Money {
        /// In the currency's main unit.
        amount: f64,
        /// An ISO 4217 code, or `$` for dollars of no named country, or `None` if not given.
        currency: Option<String>,
    },
    /// A day.
    Date(Date),
    /// A time of day.
    Time(Time),
    /// An instant, in the clock's zone.
    DateTime(ZonedDateTime),
    /// A length of time.
    Duration(SpanFieldwise),
    /// The items of a list slot.
    List(Vec<Typed>),
    /// Any value will do.
    DontCare,
    /// Text with several readings, such as "7" for a time or "01/02/2030" for a date.
    Ambiguous {
        /// The raw text.
        text: String,
        /// What it may mean.
        readings: Vec<Typed>,
    },
    /// Text with no reading as the slot's type, or none in the slot's range or unit.
    Unparsed(String),
}

impl Typed {
    /// Whether it, and each item of a list, has one reading.
    pub fn is_resolved(&self) -> bool {
        match self {
            Self::Ambiguous { .. } | Self::Unparsed(_) => false,
            Self::List(items) => items.iter().all(Self::is_resolved),
            _ => true,
        }
    }
}

impl ValueType {
    /// Reads text as this type. `now` gives the clock and the zone.
    ///
    /// ```
    /// use sppd_dst::{Typed, ValueType, jiff::civil::{date, time}};
    ///
    /// let now = date(2030, 5, 1).at(9, 0, 0, 0).to_zoned_datetime(sppd_dst::jiff::tz::TimeZone::UTC)?;
    /// assert_eq!(ValueType::Date.resolve("tomorrow", &now), Typed::Date(date(2030, 5, 2)));
    /// assert_eq!(ValueType::Time.resolve("half past eight pm", &now), Typed::Time(time(20, 30, 0, 0)));
    /// assert!(!ValueType::Time.resolve("half past eight", &now).is_resolved());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn resolve(self, text: &str, now: &ZonedDateTime) -> Typed {
        if self == Self::Text {
            return Typed::Text(text.to_owned());
        }
        let owned = if text.len() <= LONGEST { words::split(text) } else { Vec::new() };
        let words: Vec<&str> = owned.iter().map(String::as_str).collect();
        let mut readings: Vec<Typed> = match self {
            Self::Text => Vec::new(),
            Self::Integer => number::integer(&words).map(Typed::Integer).into_iter().collect(),
            Self::Decimal => number::decimal(&words).map(Typed::Decimal).into_iter().collect(),
            Self::Boolean => number::boolean(&words).map(Typed::Boolean).into_iter().collect(),
            Self::Money => number::money(&words).into_iter().collect(),
            Self::Date => date::readings(&words, now.date()).into_iter().map(Typed::Date).collect(),
            Self::Time => time::readings(&words, now).into_iter().map(Typed::Time).collect(),
            Self::DateTime => {
                time::instants(text, &words, now).into_iter().map(Typed::DateTime).collect()
            }
            Self::Duration => duration::read(&words)
                .or_else(|| text.parse().ok())
                .map(|span| Typed::Duration(span.fieldwise()))
                .into_iter()
                .collect(),
        };
        readings.dedup();
        match readings.len() {
            0 => Typed::Unparsed(text.to_owned()),
            1 => readings.remove(0),
            _ => Typed::Ambiguous { text: text.to_owned(), readings },
        }
    }
}

impl Slot {
    /// Reads a value as this slot's type. A number outside the slot's range, or in another unit
    /// than its name or description gives, is [`Typed::Unparsed`].
    pub fn resolve(&self, value: &Value, now: &ZonedDateTime) -> Typed {
        let text = match &value.content {
            Content::DontCare => return Typed::DontCare,
            Content::List(items) => {
                return Typed::List(items.iter().map(|item| self.resolve(item, now)).collect());
            }
            Content::Text(text) => text,
        };
        let typed = self.value_type.resolve(text, now);
        let number = match typed {
            Typed::Integer(number) => number as f64,
            Typed::Decimal(number) => number,
            _ => return typed,
        };
        let about = format!("{} {}", heck::AsSnakeCase(&self.name), self.description);
        if self.range.contains(&number) && !number::units_differ(text, &about) {
            typed
        } else {
            Typed::Unparsed(text.clone())
        }
    }
}
