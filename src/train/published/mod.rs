//! Draws frames for SPPD or GOLOMB, and finds their gradient.

mod lesson;
mod relations;

pub(super) use relations::Relations;

use lesson::Lesson;

use super::shard::{Assignment, Objective, Shard};
use super::{Sampling, augment};
use crate::model::published::{Prompt, Scorer, Sheet, relation};
use crate::{Frame, Result, Service};

/// After how many frames that teach nothing a replica gives up, and takes what it has.
const ATTEMPTS: usize = 10_000;

/// `relations` is empty for GOLOMB.
pub(super) fn learn(assignment: Assignment<'_>, relations: &Relations) -> Result<Shard> {
    let Assignment { learner, products, sampler, options, .. } = assignment;
    let (system, lexicon, mut rng) = (learner.config().system, &learner.lexicon, assignment.rng());
    let (mut sheet, mut lessons, mut related) = (Sheet::default(), Vec::new(), Vec::new());
    for _ in 0..ATTEMPTS {
        let source = sampler.sources.draw(&mut rng);
        let topic = source.topics.draw(&mut rng);
        let (exchange, mut state) = source.replay(*topic.turns.draw(&mut rng))?;
        // The published systems are told the service, and learn only from its own turns.
        let Some(gold) = exchange.frame(&topic.service.name) else { continue };
        state.hear(&exchange.system);
        let schema = source.corpus.schema();
        let frame =
            Frame::new(schema, &topic.service, &exchange.user.utterance, &exchange.system, &state);
        let wording = match topic.paraphrases[..] {
            [] => Service::clone(&topic.service),
            _ => augment::wording(topic, &mut rng),
        };
        let Some(passage) =
            &augment::fullest(Prompt::passages(system, lexicon, &frame)?, &exchange)
        else {
            continue;
        };
        let withhold_intent = rng.f32() < options.intent_dropout;
        let prompt =
            Prompt { system, lexicon, frame: &frame, wording: &wording, passage, withhold_intent };
        let lesson = Lesson::new(&prompt, gold, options.sampling == Sampling::Even);
        let asked = prompt.ask(&mut sheet, &mut |pair| rng.f32() < lesson.chance(pair))?;
        lessons.push((lesson, asked));
        if let Some((slots, is_related)) = relations.draw(&mut rng) {
            related.push((relation(system, lexicon, slots, &mut sheet)?, is_related));
        }
        if sheet.asked >= assignment.budget() {
            break;
        }
    }
    if sheet.rows() == 0 {
        return Err(crate::Error::Data("no turn is labelled with a service".into()));
    }
    let mut replica = learner.replica(products);
    let outputs = Scorer::new(learner.config(), &mut replica)?.score(lexicon, &sheet, usize::MAX);
    let objective = Objective::new(outputs, |fit| {
        lessons.iter().for_each(|(lesson, asked)| lesson.fit(asked, fit));
        for (question, is_related) in &related {
            fit.ask(question, 1.0, |answer| answer == *is_related);
        }
    })?;
    Ok(objective.into_shard(replica, lessons.len(), sheet.rows()))
}
