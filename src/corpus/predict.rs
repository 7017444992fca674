//! Tracks a corpus's dialogues through the public [`Tracker`].

use std::path::Path;

use super::sgd::{self, Dialogue, Exchange};
use super::{Corpus, DialogueFile};
use crate::error::InFile;
use crate::schema::NO_INTENT;
use crate::{Content, Error, Result, Source, Speaker, Tracker, Turn, Update};

/// What the tracker is told, and how it is called.
#[derive(Clone, Copy, Debug)]
pub struct PredictOptions {
    /// How many dialogues are tracked at once. With 1, each turn is one
    /// [`Tracker::observe_turn`].
    pub batch: usize,
    /// Leaves out the system's acts.
    pub text_only: bool,
    /// Lets the tracker choose among the dialogue's services, and predicts a frame for each.
    pub route: bool,
}

impl Default for PredictOptions {
    fn default() -> Self {
        Self { batch: 64, text_only: false, route: false }
    }
}

/// A corpus's dialogues with predicted states.
pub struct Predictions {
    pub(super) files: Vec<DialogueFile>,
    /// For each dialogue, what each user turn did.
    pub(super) updates: Vec<Vec<Update>>,
}

impl Predictions {
    /// Writes a file for each of the corpus's, in the official prediction format. Transcripts
    /// become `dialogues_transcripts_*.json`.
    ///
    /// # Errors
    ///
    /// [`Error::File`] if writing fails, or would replace the corpus's own files.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<()> {
        let folder = folder.as_ref();
        std::fs::create_dir_all(folder).in_file(folder)?;
        let target = folder.canonicalize().in_file(folder)?;
        for file in &self.files {
            let name = file.path.file_name().unwrap_or_default().to_string_lossy();
            if file.path.with_file_name(".").canonicalize().is_ok_and(|source| source == target) {
                return Err(Error::Data(
                    "it holds the input; choose another folder for the predictions".into(),
                ))
                .in_file(folder);
            }
            let prefix =
                if name.to_lowercase().starts_with("dialogues") { "" } else { "dialogues_" };
            let path = folder.join(format!("{prefix}{name}"));
            let bytes = serde_json::to_vec(&file.dialogues).map_err(std::io::Error::from);
            bytes.and_then(|bytes| std::fs::write(&path, bytes)).in_file(&path)?;
        }
        Ok(())
    }

    pub(super) fn dialogues(&self) -> impl Iterator<Item = &Dialogue> {
        self.files.iter().flat_map(|file| &file.dialogues)
    }
}

/// One dialogue being tracked.
struct Run<'a> {
    path: &'a Path,
    exchanges: Vec<Exchange<'a>>,
    tracker: Tracker,
    predicted: Dialogue,
    updates: Vec<Update>,
}

impl Corpus {
    /// Tracks each dialogue with a [new dialogue](Tracker::new_dialogue) of `tracker`. Of a user's
    /// frames, only their services are read. `progress` gets the number of dialogues done.
    ///
    /// # Errors
    ///
    /// [`Error::File`], around the dialogue and the turn that the tracker refused.
    pub fn predict(
        &self,
        tracker: &Tracker,
        options: PredictOptions,
        progress: impl FnMut(usize),
    ) -> Result<Predictions> {
        Ok(self.predict_each(std::slice::from_ref(tracker), options, progress)?.remove(0))
    }

    /// As [`Corpus::predict`], with each of several trackers. Those that share a backend are read
    /// together, so a published system encodes only once the pairs that they have in common.
    ///
    /// # Errors
    ///
    /// As for [`Corpus::predict`].
    pub fn predict_each(
        &self,
        trackers: &[Tracker],
        options: PredictOptions,
        mut progress: impl FnMut(usize),
    ) -> Result<Vec<Predictions>> {
        self.predict_with(
            trackers.len(),
            &|index, _| trackers[index].new_dialogue(),
            options,
            &mut progress,
        )
    }

    /// Tracks each dialogue `count` times. `start` gives each time's tracker.
    pub(super) fn predict_with(
        &self,
        count: usize,
        start: &dyn Fn(usize, &Dialogue) -> Tracker,
        options: PredictOptions,
        progress: &mut dyn FnMut(usize),
    ) -> Result<Vec<Predictions>> {
        let empty =
            |file: &DialogueFile| DialogueFile { path: file.path.clone(), dialogues: Vec::new() };
        let empty =
            |_| Predictions { files: self.files.iter().map(empty).collect(), updates: Vec::new() };
        let mut results: Vec<Predictions> = (0..count).map(empty).collect();
        let files = self.files.iter().enumerate();
        let all: Vec<_> =
            files.flat_map(|(file, f)| f.dialogues.iter().map(move |d| (file, d))).collect();
        let mut done = 0;
        for batch in all.chunks(options.batch.max(1)) {
            let mut runs = Vec::new();
            for &(file, dialogue) in batch {
                let path = &self.files[file].path;
                for index in 0..count {
                    runs.push(Run {
                        path,
                        exchanges: dialogue.exchanges(options.text_only).in_file(path)?,
                        tracker: start(index, dialogue),
                        predicted: dialogue.clone(),
                        updates: Vec::new(),
                    });
                }
            }
            while step(&mut runs, options)? {}
            for (position, run) in runs.into_iter().enumerate() {
                let (result, (file, _)) = (&mut results[position % count], batch[position / count]);
                result.files[file].dialogues.push(run.predicted);
                result.updates.push(run.updates);
            }
            done += batch.len();
            progress(done);
        }
        Ok(results)
    }
}

/// Observes the next turn of each dialogue that has one, and says whether any did.
fn step(runs: &mut [Run<'_>], options: PredictOptions) -> Result<bool> {
    let mut live: Vec<&mut Run<'_>> =
        runs.iter_mut().filter(|run| run.updates.len() < run.exchanges.len()).collect();
    let services: Vec<Vec<String>> = live.iter().map(|run| run.services(options)).collect();
    let turns = live.iter_mut().zip(&services).map(|(run, services)| {
        let exchange = &run.exchanges[run.updates.len()];
        let turn = Turn::new(&exchange.user.utterance).after(exchange.system.clone());
        (&mut run.tracker, if options.route { turn.among(services) } else { turn.pinned(services) })
    });
    let results = match options.batch {
        0 | 1 => turns.map(|(tracker, turn)| tracker.observe_turn(turn)).collect(),
        _ => Tracker::observe_turns(turns),
    };
    for ((run, services), result) in live.iter_mut().zip(services).zip(results) {
        let Exchange { position, user, .. } = run.exchanges[run.updates.len()];
        let update =
            result.map_err(|cause| run.predicted.fault(position, cause)).in_file(run.path)?;
        let frame = |service| frame(&run.tracker, service, &user.utterance, &update);
        run.predicted.turns[position].frames = services.into_iter().map(frame).collect();
        run.updates.push(update);
    }
    Ok(!live.is_empty())
}

impl Run<'_> {
    /// The services that the next turn gets a frame for.
    fn services(&self, options: PredictOptions) -> Vec<String> {
        match &self.predicted.services[..] {
            _ if !options.route => self.exchanges[self.updates.len()]
                .user
                .frames
                .iter()
                .map(|f| f.service.clone())
                .collect(),
            [] => self.tracker.schema().services().iter().map(|s| s.name.clone()).collect(),
            named => named.to_vec(),
        }
    }
}

fn frame(tracker: &Tracker, service: String, utterance: &str, update: &Update) -> sgd::Frame {
    let state = tracker.dialogue().service(&service);
    let mut predicted = sgd::State {
        active_intent: state.intent().unwrap_or(NO_INTENT).to_owned(),
        requested_slots: state.requested().to_vec(),
        ..sgd::State::default()
    };
    let mut slots = Vec::new();
    for (slot, value) in state.values() {
        let items = match &value.content {
            Content::List(items) => &items[..],
            _ => std::slice::from_ref(value),
        };
        predicted
            .slot_values
            .insert(slot.to_owned(), items.iter().map(ToString::to_string).collect());
        predicted.slot_values.retain(|_, values| !values.is_empty());
        for item in items {
            if let Source::Span { turn, speaker: Speaker::User, range } = &item.source
                && *turn == update.turn()
            {
                slots.push(sgd::Span::from_bytes(slot, utterance, range));
            }
        }
    }
    sgd::Frame { service, slots, actions: Vec::new(), state: Some(predicted) }
}
