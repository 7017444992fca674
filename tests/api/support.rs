//! What the tests share.

use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sppd_dst::jiff::{ZonedDateTime, civil, tz};
use sppd_dst::*;

/// Reads a notation in place of English, so that tests of the logic need no model.
///
/// Phrases are split at `;`. `@service` names a service and `!intent` an intent; `slot=text` says
/// a value, `slot=*` that any will do, `slot=` takes it back, `slot=^` accepts it from earlier, and
/// `slot?` asks about it. `slot=text` in the system's text is a mention.
pub struct Notation;

fn phrases(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split(';')
        .map(move |phrase| (phrase.trim().as_ptr().addr() - text.as_ptr().addr(), phrase.trim()))
}

fn proposals(text: &str, speaker: Speaker, slot: &Slot) -> Vec<Proposal> {
    let proposal = |(at, phrase): (usize, &str)| {
        let value = phrase
            .strip_prefix(&format!("{}=", slot.name))
            .filter(|v| !["", "*", "^"].contains(v))?;
        let range = at + phrase.len() - value.len()..at + phrase.len();
        Some(Proposal { reading: Reading::Span { speaker, range }, probability: 0.9 })
    };
    phrases(text).filter_map(proposal).collect()
}

impl NluBackend for Notation {
    fn read(&self, frames: &[Frame<'_>]) -> Result<Vec<Evidence>> {
        let read = |frame: &Frame<'_>| {
            let has = |wanted: String| phrases(frame.utterance).any(|(_, phrase)| phrase == wanted);
            if has("fail".into()) {
                return Err(Error::backend("told to fail"));
            }
            let mut evidence = Evidence::new(frame.service);
            let continues = !frame.utterance.contains('@')
                && frame.dialogue.focus().contains(&frame.service.name);
            evidence.relevance = f32::from(
                has(format!("@{}", frame.service.name)) || continues && !has("chat".into()),
            );
            for (intent, p) in frame.service.intents.iter().zip(&mut evidence.intents) {
                let stays =
                    !frame.utterance.contains('!') && frame.state().intent() == Some(&intent.name);
                *p = f32::from(stays || has(format!("!{}", intent.name)));
            }
            for (slot, found) in frame.service.slots.iter().zip(&mut evidence.slots) {
                let says = |rest: &str| f32::from(has(format!("{}{rest}", slot.name)));
                found.values = proposals(frame.utterance, Speaker::User, slot);
                found.mention = proposals(&frame.system.text, Speaker::System, slot).pop();
                found.requested = says("?");
                found.related = vec![1.0; frame.candidates.len()];
                let active = says("=^").max(f32::from(!found.values.is_empty()));
                let (dontcare, cleared) = (says("=*"), says("="));
                found.status = Status {
                    unchanged: (1.0 - active - dontcare - cleared).max(0.0),
                    active,
                    dontcare,
                    cleared,
                };
            }
            Ok(evidence)
        };
        frames.iter().map(read).collect()
    }

    fn rank(&self, utterance: &str, services: &[&Arc<Service>]) -> Result<Option<Vec<f32>>> {
        let is_named = |service: &&Arc<Service>| {
            phrases(utterance).any(|(_, phrase)| phrase == format!("@{}", service.name))
        };
        Ok(Some(services.iter().map(|service| f32::from(is_named(service))).collect()))
    }
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A restaurant, a taxi and the weather.
pub fn evening() -> Schema {
    Schema::from_path(repository("examples/data/evening.json")).unwrap()
}

pub fn scripted() -> Tracker {
    Tracker::new(Notation, evening())
}

#[cfg(feature = "bundled")]
pub fn model() -> Model {
    static MODEL: std::sync::LazyLock<Model> =
        std::sync::LazyLock::new(|| Model::bundled().unwrap());
    MODEL.clone()
}

/// Wednesday 1 May 2030, 9:00, two hours ahead of UTC.
pub fn now() -> ZonedDateTime {
    let zone = tz::TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
    civil::date(2030, 5, 1).at(9, 0, 0, 0).to_zoned_datetime(zone).unwrap()
}

/// A service's values as `slot=value; slot=value`, by name.
pub fn values(tracker: &Tracker, service: &str) -> String {
    let values = tracker.state(service).unwrap().values();
    values.map(|(slot, value)| format!("{slot}={value}")).collect::<Vec<_>>().join("; ")
}

#[track_caller]
pub fn assert_fails<T: Debug>(result: Result<T>, parts: &[&str]) {
    let message = result.unwrap_err().to_string();
    for part in parts {
        assert!(message.contains(part), "`{part}` is not in: {message}");
    }
}

/// A folder with these files.
pub fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// Awkward things that people type.
pub const ODD_TEXTS: [&str; 12] = [
    "",
    " \t\r\n ",
    "🙂👩‍👩‍👧 🇵🇹",
    "[SEP] [CLS] [PAD] [UNK]",
    "明日の東京の天気は？",
    "طاولة لشخصين",
    "e\u{301}\u{301} İstanbul ǅ ß ﬁ",
    "\0\u{7f}\u{feff}\u{200b}",
    "-.-,:/ 1/0 ..5 1e999 NaN inf",
    "99999999999999999999999999:99 pm",
    "one hundred thousand million billion and a half",
    "½ ² ٣ ４",
];
