//! Numbers, booleans and money.

use super::Typed;
use super::words::{split, without};

/// Each currency's code, then what people call it.
const CURRENCIES: [&[&str]; 10] = [
    &["GBP", "£", "gbp", "pound", "pounds", "quid"],
    &["EUR", "€", "eur", "euro", "euros"],
    &["USD", "usd", "us"],
    &["CAD", "cad", "canadian"],
    &["AUD", "aud", "australian"],
    &["JPY", "jpy", "yen"],
    &["CNY", "cny", "yuan", "rmb"],
    &["INR", "₹", "inr", "rupee", "rupees"],
    &["CHF", "chf", "francs"],
    &["$", "$", "dollar", "dollars", "buck", "bucks"],
];

/// Words that make a number beside them mean something else.
const MODIFIERS: &str = "- not half quarter quarters thirds point minus below m b bn mil thousand million billion trillion";

/// For each dimension, its units; for each unit, its spellings.
const UNITS: [&[&str]; 7] = [
    &["mg milligram", "g gram", "kg kilo kilogram", "lb pound", "oz ounce", "ton tonne"],
    &[
        "mm millimeter millimetre",
        "cm centimeter centimetre",
        "m meter metre",
        "km kilometer kilometre",
        "inch inche",
        "ft foot feet",
        "mi mile",
    ],
    &["ml milliliter millilitre", "l liter litre", "gal gallon", "pint"],
    &["ms millisecond", "sec second", "min minute", "h hr hour", "day", "week", "month", "year"],
    &["c celsius centigrade", "f fahrenheit"],
    &["kb kilobyte", "mb megabyte", "gb gigabyte", "tb terabyte"],
    &["$ dollar usd buck", "£ gbp pound quid", "€ eur euro", "cent pence"],
];

/// Whether a text gives a unit, and the first unit of that dimension in a slot's words is another.
pub(super) fn units_differ(text: &str, slot: &str) -> bool {
    // A "second" would become "2nd".
    let [text, slot] = [text, slot].map(|text| split(&text.replace("second", "sec")));
    let first = |words: &[String], units: &[&str]| {
        words.iter().find_map(|word| {
            let is_it = |spelling| word == spelling || word.strip_suffix('s') == Some(spelling);
            units.iter().position(|unit| unit.split(' ').any(is_it))
        })
    };
    // A pound is a weight and a currency, and need only agree as one.
    let both = UNITS.iter().filter_map(|units| first(&text, units).zip(first(&slot, units)));
    both.map(|(said, meant)| said != meant).reduce(|a, b| a && b).unwrap_or(false)
}

/// Digits as English writes them: "1,234.5", but not "1,5".
fn plain(word: &str) -> Option<f64> {
    let whole = word.split('.').next()?;
    let is_grouped = whole.split(',').skip(1).all(|group| group.len() == 3);
    if let Some((above, below)) = word.split_once('/') {
        return Some(plain(above)? / f64::from(below.parse::<std::num::NonZeroU16>().ok()?.get()));
    }
    let digits = format!("{}{}", whole.replace(',', ""), &word[whole.len()..]);
    digits.parse().ok().filter(|_| is_grouped && word.ends_with(|c: char| c.is_ascii_digit()))
}

/// The quantity that some words start with, and the words after it.
pub(super) fn leading<'a, 'w>(words: &'a [&'w str]) -> Option<(f64, &'a [&'w str])> {
    let (mut number, mut rest) = match words {
        ["minus" | "negative" | "-", rest @ ..] => {
            return leading(rest).map(|(number, rest)| (-number, rest));
        }
        ["half", "a" | "an", rest @ ..] | ["a", "half", rest @ ..] | ["half", rest @ ..] => {
            (0.5, rest)
        }
        ["a", "couple" | "pair", rest @ ..] | ["couple" | "both", rest @ ..] => (2.0, rest),
        ["a", "single", rest @ ..] | ["single" | "once", rest @ ..] => (1.0, rest),
        ["twice", rest @ ..] => (2.0, rest),
        ["a", "dozen", rest @ ..] | ["dozen", rest @ ..] => (12.0, rest),
        [first, rest @ ..] => (plain(first)?, rest),
        [] => return None,
    };
    if let ["and", "a", "half", after @ ..] = rest {
        (number, rest) = (number + 0.5, after);
    }
    let factor = match rest.first() {
        Some(&"dozen") => 12.0,
        Some(&"100") if number.fract() != 0.0 => 1e2,
        Some(&("k" | "grand" | "1000")) => 1e3,
        Some(&"1000000") => 1e6,
        Some(&"1000000000") => 1e9,
        _ => return Some((number, rest)),
    };
    Some((number * factor, &rest[1..]))
}

/// The one quantity in some words, such as "about 3 nights".
pub(super) fn decimal(words: &[&str]) -> Option<f64> {
    let (start, (number, rest)) =
        (0..words.len()).find_map(|start| Some((start, leading(&words[start..])?)))?;
    let changes_it = |word: &&str| {
        word.contains(char::is_numeric) || MODIFIERS.split(' ').any(|other| other == *word)
    };
    let is_plain = !words[..start].iter().chain(rest).any(changes_it);
    // "A third" is not the third.
    let is_fraction = words[..start].ends_with(&["a"]) && matches!(rest, ["rd" | "th", ..]);
    (is_plain && !is_fraction && number.is_finite()).then_some(number)
}

pub(super) fn integer(words: &[&str]) -> Option<i64> {
    if let [word] = words
        && let Ok(exact) = word.parse()
    {
        return Some(exact);
    }
    // Past 2⁵³, floats no longer hold every whole number.
    decimal(words).filter(|n| n.fract() == 0.0 && n.abs() < 9e15).map(|n| n as i64)
}

pub(super) fn boolean(words: &[&str]) -> Option<bool> {
    match without(words, &["please", "thanks"])[..] {
        ["true" | "yes" | "y" | "yeah" | "yep" | "sure" | "on" | "1"] => Some(true),
        ["false" | "no" | "n" | "nope" | "off" | "0"] => Some(false),
        _ => None,
    }
}

pub(super) fn money(words: &[&str]) -> Option<Typed> {
    let is_named = |currency: &&&[&str]| currency[1..].iter().any(|name| words.contains(name));
    let currency = CURRENCIES.iter().find(is_named);
    let names: Vec<&str> =
        CURRENCIES.iter().filter(is_named).flat_map(|currency| &currency[1..]).copied().collect();
    let hundredths =
        |word: &str| word.parse::<u8>().ok().filter(|&n| n < 100).map(|n| f64::from(n) / 100.0);
    let words = without(
        words.strip_prefix(&["up", "to"]).unwrap_or(words),
        &["about", "around", "under", "max"],
    );
    let is_unit = |word: &str| names.contains(&word) && word.starts_with(char::is_alphabetic);
    let amount = match words[..] {
        [small, "cent" | "cents" | "p" | "pence"] => hundredths(small)?,
        [whole, unit, small]
        | [whole, unit, small, "cents" | "p" | "pence"]
        | [whole, unit, "and", small, "cents" | "p" | "pence"]
            if is_unit(unit) && hundredths(small).is_some() =>
        {
            plain(whole)? + hundredths(small)?
        }
        _ => match without(&words, &names)[..] {
            ["a"] if currency.is_some() => 1.0,
            ["a", round @ ("100" | "1000" | "1000000")] => plain(round)?,
            ref rest => leading(rest).filter(|(_, rest)| rest.is_empty())?.0,
        },
    };
    Some(Typed::Money { amount, currency: currency.map(|currency| currency[0].to_owned()) })
}
