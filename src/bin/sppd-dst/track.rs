//! `sppd-dst track`.

use std::collections::BTreeMap;
use std::io::{self, BufRead, IsTerminal, Write};
use std::path::PathBuf;

use clap::Args;
use serde::{Deserialize, Serialize};
use sppd_dst::jiff::ZonedDateTime;
use sppd_dst::{
    Content, Error, Result, Schema, SystemAct, SystemTurn, Tracker, Turn, Update, Value,
};

use crate::ModelArgs;

const HELP: &str = "Type what the user says, or one of:
  /system TEXT   what the system says before the next turn
  /undo          take the last turn back
  /new           start another dialogue
  /quit";

#[derive(Args)]
pub struct Track {
    /// An SGD schema, tool definitions or a JSON Schema
    #[arg(long, value_name = "FILE")]
    schema: PathBuf,
    #[command(flatten)]
    model: ModelArgs,
}

impl Track {
    pub fn run(self) -> Result<()> {
        let schema = Schema::from_path(&self.schema)?;
        let tracker = self.model.tracker(schema)?;
        if io::stdin().is_terminal() && io::stdout().is_terminal() {
            live(tracker)
        } else {
            pipe(tracker)
        }
    }
}

fn live(mut tracker: Tracker) -> Result<()> {
    let mut out = io::stdout().lock();
    let names: Vec<&str> = tracker.schema().services().iter().map(|s| s.name.as_str()).collect();
    write!(out, "Services: {}\n{HELP}\n\n> ", names.join(", "))?;
    out.flush()?;
    let mut system = String::new();
    for line in io::stdin().lines() {
        let line = line?;
        match line.trim().split_once(' ').unwrap_or((line.trim(), "")) {
            ("", _) => {}
            ("/quit", "") => return Ok(()),
            ("/help", "") => writeln!(out, "{HELP}")?,
            ("/system", text) => system = text.to_owned(),
            ("/new", "") => (tracker, system) = (tracker.new_dialogue(), String::new()),
            ("/undo", "") => {
                writeln!(out, "  {}", if tracker.undo() { "undone" } else { "nothing to undo" })?
            }
            _ => match tracker.observe_turn(Turn::new(&line).after(std::mem::take(&mut system))) {
                Ok(update) => show(&tracker, &update, &mut out)?,
                Err(error) => writeln!(out, "  error: {error}")?,
            },
        }
        write!(out, "> ")?;
        out.flush()?;
    }
    Ok(writeln!(out)?)
}

fn show(tracker: &Tracker, update: &Update, out: &mut impl Write) -> Result<()> {
    if update.services().is_empty() {
        writeln!(out, "  (about no service)")?;
    }
    for service in update.services() {
        let name = &service.service;
        writeln!(out, "  {name}: {}", service.intent.as_deref().unwrap_or("no intent"))?;
        let changes = || update.changes().iter().filter(|change| change.service == *name);
        for (slot, value) in tracker.state(name)?.values() {
            let mark = if changes().any(|change| change.slot == slot) { '*' } else { ' ' };
            writeln!(out, "  {mark} {slot} = {value} ({:.0}%)", 100.0 * value.confidence)?;
        }
        for change in changes().filter(|change| change.value.is_none()) {
            writeln!(out, "  * {} cleared", change.slot)?;
        }
        for (label, slots) in
            [("asks about", &service.requested), ("still needs", &missing(tracker, name)?)]
        {
            if !slots.is_empty() {
                writeln!(out, "    {label}: {}", slots.join(", "))?;
            }
        }
    }
    Ok(())
}

fn missing(tracker: &Tracker, service: &str) -> Result<Vec<String>> {
    Ok(tracker
        .call(service, &ZonedDateTime::now())?
        .map(|call| call.missing().to_vec())
        .unwrap_or_default())
}

/// A line of input that starts with `{`. Any other line is the user's words.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    #[serde(alias = "text", alias = "utterance")]
    user: String,
    system: Option<String>,
    #[serde(default)]
    acts: Vec<SystemAct>,
    service: Option<String>,
    among: Option<Vec<String>>,
}

#[derive(Serialize)]
struct Response<'a> {
    #[serde(flatten)]
    update: Update,
    state: BTreeMap<&'a str, StateView<'a>>,
}

#[derive(Serialize)]
struct StateView<'a> {
    intent: Option<&'a str>,
    requested: &'a [String],
    values: BTreeMap<&'a str, serde_json::Value>,
    missing: Vec<String>,
}

/// A value without its source. "Any value" is an object, so that no text can be taken for it.
fn plain(value: &Value) -> serde_json::Value {
    match &value.content {
        Content::Text(text) => text.as_str().into(),
        Content::List(items) => items.iter().map(plain).collect(),
        Content::DontCare => serde_json::json!({ "dontcare": true }),
    }
}

/// Answers each line with one line. A bad line gets an error, and the dialogue goes on.
fn pipe(mut tracker: Tracker) -> Result<()> {
    let (mut out, mut failures) = (io::stdout().lock(), 0);
    for (line, number) in io::stdin().lock().split(b'\n').zip(1..) {
        let line = line?;
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
        if line.trim_ascii().is_empty() {
            continue;
        }
        let written = match respond(&mut tracker, line.strip_suffix(b"\r").unwrap_or(line)) {
            Ok(response) => serde_json::to_writer(&mut out, &response),
            Err(error) => {
                failures += 1;
                serde_json::to_writer(
                    &mut out,
                    &serde_json::json!({ "error": format!("line {number}: {error}") }),
                )
            }
        };
        written.map_err(io::Error::from)?;
        writeln!(out)?;
    }
    if failures > 0 {
        Err(Error::Data(format!("{failures} of the lines could not be tracked")))
    } else {
        Ok(())
    }
}

fn respond<'a>(tracker: &'a mut Tracker, line: &[u8]) -> Result<Response<'a>> {
    let line = str::from_utf8(line).ok().filter(|line| !line.contains('\0'));
    let line = line.ok_or_else(|| Error::Data("the text is not UTF-8".into()))?;
    let mut turn = Turn::new(line);
    if line.trim_start().starts_with('{') {
        let request: Request =
            serde_json::from_str(line).map_err(|cause| Error::Data(cause.to_string()))?;
        let system = request
            .acts
            .into_iter()
            .fold(SystemTurn::new(request.system.unwrap_or_default()), SystemTurn::with_act);
        turn = Turn::new(request.user).after(system);
        turn = match (request.service, request.among) {
            (Some(service), _) => turn.pinned([service]),
            (None, Some(services)) => turn.among(services),
            (None, None) => turn,
        };
    }
    let update = tracker.observe_turn(turn)?;
    let mut state = BTreeMap::new();
    for (name, service) in tracker.dialogue().services() {
        let values = service.values().map(|(slot, value)| (slot, plain(value))).collect();
        let (intent, requested) = (service.intent(), service.requested());
        state.insert(
            name,
            StateView { intent, requested, values, missing: missing(tracker, name)? },
        );
    }
    Ok(Response { update, state })
}
