//! Draws frames for the default system, and finds their gradient.

mod labels;

use std::sync::Arc;

use burn::tensor::{Tensor, activation};
use fastrand::Rng;

use labels::Truth;

use super::augment;
use super::shard::{Assignment, Objective, Shard};
use crate::corpus::labels::TurnId;
use crate::corpus::sgd::Exchange;
use crate::model::one_pass::questions::Questions;
use crate::model::one_pass::{Batch, Card, Network, Showing, TextId, Texts, Wording};
use crate::model::ops::{matrix, take};
use crate::model::passage::Passage;
use crate::{DialogueState, Frame, Result, Schema, Service, SystemTurn};

/// How many frames share the cost of encoding one service.
const GROUP: usize = 10;
/// With fewer tokens left than this, the last group grows and no new one starts.
const SMALLEST_GROUP_TOKENS: usize = 400;
/// The router's loss: its weight, and the factor on its cosines.
const ROUTER_WEIGHT: f32 = 0.3;
const ROUTER_SHARPNESS: f32 = 15.0;

/// A turn as the model is shown it, and its labels.
struct Example<'a> {
    schema: &'a Schema,
    service: &'a Arc<Service>,
    exchange: Exchange<'a>,
    utterance: String,
    system: SystemTurn,
    state: DialogueState,
    passage: Passage,
    lacks_sources: bool,
}

impl Example<'_> {
    fn frame(&self) -> Frame<'_> {
        Frame::new(self.schema, self.service, &self.utterance, &self.system, &self.state)
    }

    /// The intent that this turn opens its service with.
    fn opening_intent(&self) -> Option<usize> {
        let gold = self.exchange.frame(&self.service.name)?;
        let intent = gold
            .state
            .as_ref()?
            .intent()
            .filter(|_| self.state.service(&self.service.name).last_turn.is_none())?;
        self.service.intents.iter().position(|known| known.name == intent)
    }
}

/// An utterance that should be closer to its intent than to any other.
struct Opening {
    utterance: TextId,
    intent: TextId,
}

#[derive(Default)]
struct Draft<'a> {
    texts: Texts,
    batch: Batch,
    examples: Vec<Example<'a>>,
    openings: Vec<Opening>,
    intents: Vec<TextId>,
}

impl<'a> Draft<'a> {
    fn tokens(&self) -> usize {
        self.texts.pieces.len() + self.batch.rows()
    }

    /// Adds frames of one service.
    fn add_group(&mut self, assignment: Assignment<'a>, rng: &mut Rng) -> Result<()> {
        let Assignment { learner, sampler, options, .. } = assignment;
        let (lexicon, budget) = (&learner.lexicon, assignment.budget());
        let source = sampler.sources.draw(rng);
        let topic = source.topics.draw(rng);
        let (service, slots) = (augment::wording(topic, rng), augment::slots(&topic.service, rng));
        let wording = Wording { service: &service, slots: &slots, encode_members: rng.f32() < 0.8 };
        let card = Card::new(lexicon, &mut self.texts, &wording)?;
        self.intents.extend(card.intents.iter().map(|intent| intent.text));

        let mut drawn: Vec<TurnId> = Vec::new();
        for _ in 0..topic.turns.len().min(2 * GROUP) {
            let id = *topic.turns.draw(rng);
            if drawn.contains(&id) {
                continue;
            }
            drawn.push(id);
            let (exchange, mut state) = source.replay(id)?;
            let (system, utterance) = (
                augment::system(&exchange.system, rng),
                augment::utterance(&exchange.user.utterance, rng),
            );
            state.hear(&system);
            augment::mistake_intent(&mut state, &topic.service, rng);
            let windows = Passage::all(lexicon, &system, &utterance)?;
            let Some(mut passage) = augment::fullest(windows, &exchange) else { continue };
            augment::blur(&mut passage, lexicon, rng);
            let mut example = Example {
                schema: source.corpus.schema(),
                service: &topic.service,
                exchange,
                utterance,
                system,
                state,
                passage,
                lacks_sources: false,
            };
            for (service, slot) in augment::forgotten(&example.frame(), &example.exchange, rng) {
                example.state.service_mut(&service).slots.remove(&slot);
                example.lacks_sources = true;
            }
            let frame = example.frame();
            let sources = augment::sources(source, &frame, rng);
            let showing =
                Showing { withhold_intent: rng.f32() < options.intent_dropout, sources: &sources };
            self.batch.add(lexicon, (&self.texts, &card), &frame, &example.passage, showing)?;
            if let Some(intent) = example.opening_intent().filter(|_| rng.bool()) {
                let utterance = self.texts.add_utterance(lexicon, &example.utterance)?;
                self.openings.push(Opening { utterance, intent: card.intents[intent].text });
            }
            self.examples.push(example);
            let left = budget.saturating_sub(self.tokens());
            if left == 0 || drawn.len() >= GROUP && left >= SMALLEST_GROUP_TOKENS {
                break;
            }
        }
        Ok(())
    }

    /// Keeps the texts' means fit for ranking services, as the pretrained encoder's are.
    fn router_loss(&mut self, summaries: &Tensor<2>) -> Option<Tensor<1>> {
        self.intents.sort_by_key(|text| text.0);
        self.intents.dedup();
        if self.openings.is_empty() || self.intents.len() < 2 {
            return None;
        }
        let directions = summaries.clone() / summaries.clone().square().sum_dim(1).sqrt();
        let utterances =
            take(directions.clone(), self.openings.iter().map(|opening| opening.utterance.0));
        let cosines =
            utterances.matmul(take(directions, self.intents.iter().map(|text| text.0)).transpose());
        let right = self
            .openings
            .iter()
            .flat_map(|o| self.intents.iter().map(|&text| f32::from(text == o.intent)));
        let right = matrix(right.collect(), self.intents.len(), &summaries.device());
        Some(
            (activation::log_softmax(cosines * ROUTER_SHARPNESS, 1) * right).sum() * -ROUTER_WEIGHT,
        )
    }
}

pub(super) fn learn(assignment: Assignment<'_>) -> Result<Shard> {
    let (mut draft, mut rng, learner) = (Draft::default(), assignment.rng(), assignment.learner);
    while draft.examples.is_empty()
        || draft.tokens() + SMALLEST_GROUP_TOKENS / 3 < assignment.budget()
    {
        draft.add_group(assignment, &mut rng)?;
    }
    let tokens = draft.tokens();

    let mut replica = learner.replica(assignment.products);
    let network = Network::new(&learner.config().encoder, &mut replica)?;
    let memory = network.encode(&learner.lexicon, &draft.texts);
    let (outputs, scores, layouts) = network.score(&memory, std::mem::take(&mut draft.batch));
    let mut objective = Objective::new(outputs, |fit| {
        for (example, layout) in draft.examples.iter().zip(layouts.iter().enumerate()) {
            let (frame, Example { passage, exchange, lacks_sources, .. }) =
                (example.frame(), example);
            let questions = Questions::new(&frame, layout, scores, fit.outputs);
            fit.frame(&Truth { questions, passage, exchange, lacks_sources: *lacks_sources });
        }
    })?;
    if let Some(loss) = draft.router_loss(&memory.summaries) {
        objective.tensor = objective.tensor + loss;
    }
    Ok(objective.into_shard(replica, draft.examples.len(), tokens))
}
