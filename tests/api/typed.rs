//! Typed values. Today is Wednesday 1 May 2030.

use sppd_dst::*;

use crate::support::{ODD_TEXTS, now};

fn show(typed: &Typed) -> String {
    match typed {
        Typed::Integer(n) => n.to_string(),
        Typed::Decimal(n) => n.to_string(),
        Typed::Boolean(truth) => truth.to_string(),
        Typed::Money { amount, currency } => {
            format!("{amount} {}", currency.as_deref().unwrap_or("-"))
        }
        Typed::Date(date) => date.to_string(),
        Typed::Time(time) => time.strftime("%H:%M").to_string(),
        Typed::DateTime(instant) => instant.strftime("%m-%d %H:%M%:z").to_string(),
        Typed::Duration(span) => span.0.to_string(),
        Typed::Ambiguous { readings, .. } => {
            readings.iter().map(show).collect::<Vec<_>>().join(" or ")
        }
        Typed::Unparsed(_) => "raw".into(),
        other => format!("{other:?}"),
    }
}

/// Checks cases written as `text => reading`, with `|` between them.
fn check(value_type: ValueType, cases: &str) {
    let wrong = cases.split('|').filter_map(|case| {
        let (text, expected) = case.trim().split_once(" => ").unwrap();
        let found = show(&value_type.resolve(text, &now()));
        (found != expected).then(|| format!("{text}: {found}, not {expected}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn numbers() {
    check(
        ValueType::Integer,
        "42 => 42 | twenty-one => 21 | Two hundred and five => 205 | 1,200 => 1200 | -3 => -3 | minus three => -3
        | a dozen => 12 | half a dozen => 6 | a couple => 2 | 3 nights => 3 | 5k => 5000 | a hundred => 100
        | 9007199254740993 => 9007199254740993 | 2.5 => raw | a third => raw | 2M => raw | 3 or 4 => raw | 3-4 => raw | a few => raw | not 3 => raw",
    );
    check(
        ValueType::Decimal,
        "2.5 => 2.5 | .5 => 0.5 | two point five => 2.5 | two and a half => 2.5 | 1.5 million => 1500000 | two million => 2000000
        | $1,234.50 => 1234.5 | 3/4 => 0.75 | 15% => 15 | 1,5 => raw | 1.234,5 => raw | 1/0 => raw | two hours and a half => raw",
    );
    check(ValueType::Boolean, "True => true | yes please => true | No. => false | maybe => raw");
}

#[test]
fn money() {
    check(
        ValueType::Money,
        "$30 => 30 $ | £1,200.50 => 1200.5 GBP | forty euros => 40 EUR | 20 US dollars => 20 USD | 12 => 12 -
        | five dollars and fifty cents => 5.5 $ | ten pounds fifty => 10.5 GBP | €2k => 2000 EUR | a hundred bucks => 100 $
        | -$5 => -5 $ | a dollar => 1 $
        | $20 to $30 => raw | 20 to 30 dollars => raw | $20-$30 => raw | 30 zloty => raw | $5 or $6 => raw | $5 €6 => raw | cheap => raw",
    );
}

#[test]
fn dates() {
    check(
        ValueType::Date,
        "today => 2030-05-01 | tomorrow morning => 2030-05-02 | the day after tomorrow => 2030-05-03 | last night => 2030-04-30
        | Friday => 2030-05-03 | this Sat => 2030-05-04 | next Monday => 2030-05-06 | Friday next week => 2030-05-10
        | last Wednesday => 2030-04-24 | the 12th => 2030-05-12 | the twenty-first of June => 2030-06-21 | Jan 5 => 2031-01-05
        | 3rd of next month => 2030-06-03 | Friday, May 10th => 2030-05-10 | March 3, 1985 => 1985-03-03 | 2030-12-24 => 2030-12-24
        | 24/12/2030 => 2030-12-24 | 12/24/85 => 1985-12-24 | in two weeks => 2030-05-15 | 3 days ago => 2030-04-28
        | Monday, May 10th => raw | February 30 => raw | next week => raw | soon => raw",
    );
}

#[test]
fn times() {
    check(
        ValueType::Time,
        "7pm => 19:00 | 7:05 A.M. => 07:05 | 19.30 => 19:30 | 07:15 => 07:15 | noon => 12:00 | 12 am => 00:00 | 12:30 pm => 12:30
        | half past eight in the evening => 20:30 | quarter to 1 in the afternoon => 12:45 | ten to six pm => 17:50
        | seven thirty pm => 19:30 | 9 o'clock tonight => 21:00 | 1 at night => 01:00 | 1830 => 18:30 | in 20 minutes => 09:20
        | 20 minutes => raw | in 20 => raw
        | 25:00 => raw | 7:75 pm => raw | 14:00 am => raw | 7 to 9 pm => raw | 3 pm EST => raw | the morning => raw",
    );
    check(
        ValueType::DateTime,
        "tomorrow at 7 pm => 05-02 19:00+02:00 | 8am on December 3rd => 12-03 08:00+01:00 | Friday evening at 7 => 05-03 19:00+02:00
        | 8 am => 05-02 08:00+02:00 | 2030-05-04T10:00:00Z => 05-04 12:00+02:00 | in an hour => 05-01 10:00+02:00
        | tonight at midnight => 05-02 00:00+02:00 | 8 this morning => 05-01 08:00+02:00
        | May 10, 2031 => raw | tomorrow => raw",
    );
}

#[test]
fn durations() {
    check(
        ValueType::Duration,
        "90 minutes => PT1H30M | half an hour => PT30M | an hour and a half => PT1H30M | 2h 15min => PT2H15M | 1.5 days => P1DT12H
        | two weeks => P14D | a year => P12M | thirty seconds => PT30S | PT5M => PT5M | 20 => raw | a while => raw",
    );
}

#[test]
fn what_has_two_readings_gives_both() {
    check(
        ValueType::Date,
        "03/04/2031 => 2031-03-04 or 2031-04-03 | next Friday => 2030-05-03 or 2030-05-10
        | Wednesday => 2030-05-01 or 2030-05-08 | April 20 => 2030-04-20 or 2031-04-20",
    );
    check(ValueType::Time, "7 => 07:00 or 19:00 | half eight => 08:30 or 20:30");
    check(ValueType::DateTime, "October 27 at 2:30 am => 10-27 02:30+02:00 or 10-27 02:30+01:00");
}

#[test]
fn a_number_in_the_wrong_unit_stays_raw() {
    let slot = Slot::text("weightGrams", "Weight").typed(ValueType::Decimal);
    let resolve =
        |slot: &Slot, text: &str| show(&slot.resolve(&Value::new(text, Source::Host, 1.0), &now()));
    assert_eq!(["500 g", "500", "2 kilos"].map(|text| resolve(&slot, text)), ["500", "500", "raw"]);
    let slot = Slot::text("wait", "Minutes to wait, up to 8 hours").typed(ValueType::Integer);
    assert_eq!(
        ["20 mins", "2 hours", "9 seconds"].map(|text| resolve(&slot, text)),
        ["20", "raw", "raw"]
    );
}

#[test]
fn odd_text_has_no_date_or_time() {
    for text in ODD_TEXTS {
        for value_type in
            [ValueType::Date, ValueType::Time, ValueType::DateTime, ValueType::Duration]
        {
            assert_eq!(value_type.resolve(text, &now()), Typed::Unparsed(text.into()));
        }
    }
}

#[test]
fn a_long_dictated_fraction_stays_raw() {
    let text = format!("one point{}", " nine".repeat(25));
    assert_eq!(ValueType::Decimal.resolve(&text, &now()), Typed::Unparsed(text));
}
