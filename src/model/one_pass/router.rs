//! A cheap ranking of services, so that a turn is read in full for only a few.

use std::collections::BTreeSet;

use super::card::{Item, Texts};
use super::network::Network;
use crate::model::lexicon::{Lexicon, PieceId, as_words, dot, normalize};
use crate::model::ops::floats;
use crate::{Result, Service};

/// How much shared rare words count beside the cosine of the meanings.
const WORD_WEIGHT: f32 = 0.1;
/// About how many bytes of an utterance are compared at a time.
const CHUNK_BYTES: usize = 300;

/// What a service is about.
pub(super) struct Profile {
    /// The direction of the service's text and of each intent's.
    meanings: Vec<f32>,
    /// Every piece in its names, descriptions and members.
    words: BTreeSet<PieceId>,
}

fn meanings(network: &Network, lexicon: &Lexicon, texts: &Texts) -> Result<Vec<f32>> {
    let mut meanings = floats(network.encode(lexicon, texts).summaries)?;
    meanings.chunks_mut(lexicon.width()).for_each(normalize);
    Ok(meanings)
}

impl Profile {
    pub fn new(network: &Network, lexicon: &Lexicon, service: &Service) -> Result<Self> {
        let mut texts = Texts::default();
        Item::new(lexicon, &mut texts, &service.name, &service.description)?;
        for intent in &service.intents {
            Item::new(lexicon, &mut texts, &intent.name, &intent.description)?;
        }
        let mut words: BTreeSet<PieceId> = texts.pieces.iter().copied().collect();
        for slot in &service.slots {
            words.extend(lexicon.all_ids(&slot.description)?);
            for name in slot.members.iter().flatten().chain([&slot.name]) {
                words.extend(lexicon.all_ids(&as_words(name))?);
            }
        }
        Ok(Self { meanings: meanings(network, lexicon, &texts)?, words })
    }
}

/// Scores each service by the part of the utterance that fits it best.
pub(super) fn rank(
    network: &Network,
    lexicon: &Lexicon,
    utterance: &str,
    profiles: &[&Profile],
) -> Result<Vec<f32>> {
    let mut scores = vec![f32::MIN; profiles.len()];
    let mut rest = utterance;
    loop {
        let limit = rest.floor_char_boundary(CHUNK_BYTES);
        let end = rest[..limit]
            .rfind(['.', '?', '!'])
            .filter(|_| limit < rest.len())
            .map_or(limit, |end| (end + 1).max(rest.floor_char_boundary(CHUNK_BYTES / 4)));
        let mut texts = Texts::default();
        texts.add_utterance(lexicon, &rest[..end])?;
        let meaning = meanings(network, lexicon, &texts)?;
        let mut shared = vec![0.0; profiles.len()];
        for id in texts.pieces.iter().collect::<BTreeSet<_>>() {
            let has = |profile: &&&Profile| profile.words.contains(id);
            let worth =
                lexicon.weight(*id) / (profiles.iter().filter(has).count().max(1) as f32).sqrt();
            shared
                .iter_mut()
                .zip(profiles)
                .filter(|(_, profile)| has(profile))
                .for_each(|(sum, _)| *sum += worth);
        }
        for ((score, profile), shared) in scores.iter_mut().zip(profiles).zip(shared) {
            let closest = profile
                .meanings
                .chunks(meaning.len())
                .map(|m| dot(m, &meaning))
                .fold(-1.0, f32::max);
            *score = score.max(closest + WORD_WEIGHT * shared);
        }
        rest = &rest[end..];
        if rest.is_empty() {
            return Ok(scores);
        }
    }
}
