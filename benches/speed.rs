//! Times each interface, on usual sizes and on ten times those. An argument picks the sections
//! whose names hold it: `cargo bench --features cli -- routing`.

use std::collections::HashMap;
use std::error::Error;
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use sppd_dst::{Evidence, Frame, Intent, Model, NluBackend, Schema, Service, Slot, Tracker, Turn};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;
type Section = fn(&Model) -> Outcome;

const SCHEMA: &str = "examples/data/evening.json";

/// What the system says, and the user's reply.
const EXCHANGES: [[&str; 2]; 10] = [
    ["", "I'm looking for somewhere that does Lebanese food in Cardiff"],
    ["There's Beit Zaman, near the castle.", "What's their phone number?"],
    ["It's 555 0142.", "Good, book a table there for four on Saturday"],
    ["At what time?", "half past seven in the evening, outside if they can"],
    ["Beit Zaman, 7:30 pm on Saturday, for four?", "Sorry, we'll be five"],
    ["Your table is booked.", "How warm will it be there that day?"],
    ["About 19 degrees.", "lovely, you've been a great help"],
    ["Anything else?", "Get us a van to the restaurant"],
    ["For how many?", "all five of us"],
    ["The taxi is on its way.", "And the forecast for Sunday in Swansea?"],
];

fn turn(number: usize) -> Turn {
    let [system, user] = EXCHANGES[number % EXCHANGES.len()];
    Turn::new(user).after(system)
}

/// Runs `work` once to warm up, then for a second or at least three times. Returns the mean.
fn time<T>(name: &str, mut work: impl FnMut() -> Outcome<T>) -> Outcome<f64> {
    work()?;
    let (mut times, began) = (Vec::new(), Instant::now());
    while times.len() < 3 || began.elapsed() < Duration::from_secs(1) {
        let start = Instant::now();
        std::hint::black_box(work()?);
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    times.sort_by(f64::total_cmp);
    let mean = times.iter().sum::<f64>() / times.len() as f64;
    let [median, p99] = [50, 99].map(|percent| times[times.len() * percent / 100]);
    println!("  {name:44} mean {mean:9.3}  median {median:9.3}  p99 {p99:9.3} ms");
    Ok(mean)
}

/// Times the turns of a dialogue that goes round and round.
fn time_dialogue(name: &str, mut tracker: Tracker) -> Outcome<f64> {
    (0..EXCHANGES.len()).try_for_each(|n| tracker.observe_turn(turn(n)).map(drop))?;
    let mut numbers = (0..EXCHANGES.len()).cycle();
    time(name, || Ok(tracker.observe_turn(turn(numbers.next().unwrap_or(0)))?))
}

fn evening(model: &Model) -> Outcome<Tracker> {
    Ok(Tracker::new(model.clone(), Schema::from_path(SCHEMA)?))
}

fn start(model: &Model) -> Outcome {
    time("load the model", || Ok(Model::bundled()?))?;
    time("encode a service, and its first turn", || {
        Ok(evening(model)?.observe_turn(turn(0).pinned(["restaurant"]))?)
    })?;
    Ok(())
}

fn turns(model: &Model) -> Outcome {
    let tracker = evening(model)?;
    let pinned = |n: usize| turn(n % 5).pinned(["restaurant"]);
    for size in [1, 64, 640] {
        let mut offset = 0;
        let mean = time(&format!("a batch of {size}"), || {
            let mut trackers = vec![tracker.clone(); size];
            offset += 1;
            Ok(Tracker::observe_turns(trackers.iter_mut().zip((offset..).map(pinned))))
        })?;
        println!("  {:44} {:14.3} ms a turn", "", mean / size as f64);
    }
    for before in [10, 1000] {
        let mut long = tracker.clone();
        (0..before).try_for_each(|n| long.observe_turn(pinned(n)).map(drop))?;
        time(&format!("turn {before} of a dialogue"), || {
            Ok(long.clone().observe_turn(pinned(2))?)
        })?;
    }
    Ok(())
}

/// The example's services, then copies of them under other names.
fn routing(model: &Model) -> Outcome {
    let (schema, mut single) = (Schema::from_path(SCHEMA)?, None);
    for count in [1, 10, 100, 1000] {
        let services = schema.services().iter().cycle().zip(0..count).map(|(service, n)| {
            let mut service = Service::clone(service);
            service.name += &format!(" {n}");
            service
        });
        let mean = time_dialogue(
            &format!("among {count} services"),
            Tracker::new(model.clone(), Schema::new(services)?),
        )?;
        println!("  {:44} {:14.2} times one service", "", mean / *single.get_or_insert(mean));
    }
    Ok(())
}

fn sizes(model: &Model) -> Outcome {
    let tracker = evening(model)?;
    for words in [200, 2000] {
        let text = "We talked it over for ages and could not agree. ".repeat(words / 10);
        time(&format!("{words} words"), || {
            Ok(tracker.clone().observe_turn(Turn::new(&text).pinned(["taxi"]))?)
        })?;
    }
    let form = |slots: Vec<Slot>| -> Outcome<Tracker> {
        let service = slots.into_iter().fold(Service::new("form", "A form"), Service::with_slot);
        Ok(Tracker::new(
            model.clone(),
            Schema::new([service.with_intent(Intent::new("fill", "Fill it in"))])?,
        ))
    };
    for members in [300, 3000] {
        let slot = Slot::choice("stop", "The stop", (0..members).map(|n| format!("stop {n}")));
        time_dialogue(&format!("an enum of {members}"), form(vec![slot])?)?;
    }
    for slots in [6, 60, 256] {
        let all = (0..slots)
            .map(|n| Slot::text(format!("field_{n}"), format!("The answer to question {n}")));
        time_dialogue(&format!("{slots} slots"), form(all.collect())?)?;
    }
    Ok(())
}

/// Asks the model about each turn and service once, so that many dialogues take little time.
struct Replay(Model, Mutex<HashMap<(u32, String), Evidence>>);

impl NluBackend for Replay {
    fn read(&self, frames: &[Frame<'_>]) -> sppd_dst::Result<Vec<Evidence>> {
        let mut known = self.1.lock().expect("no thread panics");
        let read = |frame: &Frame<'_>| {
            let key = (frame.turn(), frame.service.name.clone());
            if !known.contains_key(&key) {
                known.insert(key.clone(), self.0.read(std::slice::from_ref(frame))?.remove(0));
            }
            Ok(known[&key].clone())
        };
        frames.iter().map(read).collect()
    }
}

fn servers(model: &Model) -> Outcome {
    let template =
        Tracker::new(Replay(model.clone(), Mutex::default()), Schema::from_path(SCHEMA)?);
    let dialogue = |_| {
        let mut tracker = template.new_dialogue();
        (0..20).try_for_each(|n| tracker.observe_turn(turn(n)).map(drop)).map(|()| tracker)
    };
    let mut tracker = dialogue(0)?;
    let megabytes =
        || memory_stats::memory_stats().map_or(f64::NAN, |usage| usage.physical_mem as f64 / 1e6);
    let before = megabytes();
    let live = (0..10_000).map(dialogue).collect::<Result<Vec<_>, _>>()?;
    println!("  {} dialogues of 20 turns add {:.0} MB", live.len(), megabytes() - before);

    let json = serde_json::to_string(&tracker.snapshot())?;
    time(&format!("snapshot to {} bytes of JSON", json.len()), || {
        Ok(serde_json::to_string(&tracker.snapshot())?)
    })?;
    time("restore from it", || Ok(tracker.restore(&serde_json::from_str(&json)?)?))?;
    Ok(())
}

fn commands(_: &Model) -> Outcome {
    let run = |arguments: &[&str], input: &str| -> Outcome {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sppd-dst"));
        let mut child =
            command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::null()).spawn()?;
        child.stdin.take().ok_or("no input")?.write_all(input.as_bytes())?;
        child.wait()?.success().then_some(()).ok_or("the command failed".into())
    };
    for lines in [1, 100] {
        let input = "{\"user\": \"A table for two on Friday\", \"service\": \"restaurant\"}\n"
            .repeat(lines);
        time(&format!("track, start to exit, {lines} lines"), || {
            run(&["track", "--schema", SCHEMA], &input)
        })?;
    }
    let out = tempfile::tempdir()?;
    time("predict, start to exit, 11 turns", || {
        run(&["predict", "tests/fixtures/evening", "--out", &out.path().to_string_lossy()], "")
    })?;
    Ok(())
}

fn main() -> Outcome {
    let filter =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    // Memory comes first, before anything else has left free pages to reuse.
    let sections: [(&str, Section); 6] = [
        ("servers", servers),
        ("start", start),
        ("turns", turns),
        ("routing", routing),
        ("sizes", sizes),
        ("commands", commands),
    ];
    let model = Model::bundled()?;
    for (name, section) in sections.into_iter().filter(|(name, _)| name.contains(&filter)) {
        println!("{name}");
        section(&model)?;
    }
    Ok(())
}
