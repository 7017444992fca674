//! Measures dates and times against SGD's `canonical_values`:
//! `cargo bench --bench typed -- SGD_FOLDER`.

use std::error::Error;

use serde::Deserialize;
use sppd_dst::jiff::{civil, tz::TimeZone};
use sppd_dst::{Typed, ValueType};

#[derive(Deserialize)]
struct Dialogue {
    turns: Vec<Turn>,
}

#[derive(Deserialize)]
struct Turn {
    frames: Vec<Frame>,
}

#[derive(Deserialize)]
struct Frame {
    #[serde(default)]
    actions: Vec<Action>,
}

#[derive(Deserialize)]
struct Action {
    values: Vec<String>,
    #[serde(default)]
    canonical_values: Vec<String>,
}

#[derive(Debug, Default)]
struct Tally {
    right: usize,
    raw: usize,
    wrong: usize,
}

fn main() -> Result<(), Box<dyn Error>> {
    let Some(folder) =
        std::env::args().skip(1).find(|argument| std::path::Path::new(argument).is_dir())
    else {
        println!("give a folder of SGD dialogues to measure typed values");
        return Ok(());
    };
    let now = civil::date(2019, 3, 1).at(0, 0, 0, 0).to_zoned_datetime(TimeZone::UTC)?;
    let (mut dates, mut times) = (Tally::default(), Tally::default());
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        if !entry.file_name().to_string_lossy().starts_with("dialogues_") {
            continue;
        }
        let dialogues: Vec<Dialogue> = serde_json::from_slice(&std::fs::read(entry.path())?)?;
        let frames =
            dialogues.iter().flat_map(|dialogue| &dialogue.turns).flat_map(|turn| &turn.frames);
        let actions = frames.flat_map(|frame| &frame.actions);
        for (text, canonical) in
            actions.flat_map(|action| action.values.iter().zip(&action.canonical_values))
        {
            let date =
                civil::Date::strptime("%Y-%m-%d", canonical).ok().filter(|_| canonical.len() == 10);
            let (tally, value_type, expected) =
                match (date, civil::Time::strptime("%H:%M", canonical)) {
                    (Some(date), _) => (&mut dates, ValueType::Date, Typed::Date(date)),
                    (_, Ok(time)) => (&mut times, ValueType::Time, Typed::Time(time)),
                    _ => continue,
                };
            *match value_type.resolve(text, &now) {
                found if found == expected => &mut tally.right,
                found if found.is_resolved() => &mut tally.wrong,
                _ => &mut tally.raw,
            } += 1;
        }
    }
    for (name, tally) in [("dates", dates), ("times", times)] {
        let share = 100.0 * tally.right as f64 / (tally.right + tally.raw + tally.wrong) as f64;
        println!("{name}: {share:.2}% right, {tally:?}");
    }
    Ok(())
}
