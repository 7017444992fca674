//! Loading model files, sound and damaged.

use sppd_dst::corpus::{Corpus, Matching, PredictOptions};
use sppd_dst::*;

use crate::properties::seeds;
use crate::support::{assert_fails, evening, folder, repository, values};

/// A tiny model that has learned `tests/fixtures/evening`. It was written by the release that
/// introduced its format, and never changes.
fn format(version: u32) -> Vec<u8> {
    std::fs::read(repository(&format!("tests/fixtures/model-{version}.sppd"))).unwrap()
}

#[test]
fn every_format_opens_and_tracks_what_it_learned() {
    let corpus = Corpus::open(repository("tests/fixtures/evening")).unwrap();
    for version in 1..=3 {
        let mut tracker = Tracker::new(Model::from_bytes(&format(version)).unwrap(), evening());
        let predictions = corpus.predict(&tracker, PredictOptions::default(), |_| {}).unwrap();
        let metrics = corpus.score(&predictions, None, Matching::Exact).unwrap().all;
        assert_eq!([metrics.intent, metrics.joint_goal], [100.0; 2], "format {version}");
        tracker.observe_turn("weather in Oslo").unwrap();
        assert_eq!(values(&tracker, "weather"), "city=Oslo");
    }
}

#[test]
fn damage_is_named() {
    let sound = format(1);
    let changed = |at: usize| {
        let mut bytes = sound.clone();
        bytes[at] ^= 64;
        Model::from_bytes(&bytes)
    };
    assert!(matches!(changed(0), Err(Error::Model(ModelFault::NotAModel))));
    assert!(matches!(changed(8), Err(Error::Model(ModelFault::Version(65)))));
    assert!(matches!(changed(sound.len() - 1), Err(Error::Model(ModelFault::Checksum))));
    assert_fails(Model::from_bytes(&sound[..sound.len() / 2]), &["cut short"]);
    assert_fails(
        Model::from_path(folder(&[("empty.sppd", "")]).path().join("empty.sppd")),
        &["empty.sppd", "not an sppd-dst model"],
    );
}

/// The checksum is made to match, so that the damage reaches what lies behind it.
#[test]
fn any_damage_is_refused_or_harmless() {
    let (sound, schema, mut refused) = (format(1), evening(), 0);
    let is_text = |window: &[u8]| window.iter().all(|byte| (32..127).contains(byte));
    let text: Vec<usize> =
        (16..sound.len() - 12).filter(|&at| is_text(&sound[at..at + 12])).collect();
    for mut rng in seeds(400) {
        let mut bytes = sound.clone();
        for _ in 0..rng.u8(1..3) {
            match rng.u8(..4) {
                0 => bytes[rng.usize(16..sound.len())] = rng.u8(..),
                1 => bytes[text[rng.usize(..text.len())]] = rng.u8(32..127),
                _ => bytes[text[rng.usize(..text.len())]..]
                    .iter_mut()
                    .filter(|b| b.is_ascii_digit())
                    .take(1)
                    .for_each(|b| *b = rng.u8(b'0'..=b'9')),
            }
        }
        let checksum = crc32fast::hash(&bytes[16..]);
        bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
        let model = Model::options().threads(1).load_bytes(&bytes);
        refused += usize::from(
            model
                .and_then(|model| Tracker::new(model, schema.clone()).observe_turn("a taxi, é"))
                .is_err(),
        );
    }
    assert!(refused > 100, "{refused}");
}
