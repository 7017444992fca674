//! A backend and a policy of your own. This needs no model, and builds without default features.

use sppd_dst::policy::DefaultPolicy;
use sppd_dst::{
    Decision, Evidence, Frame, Intent, NluBackend, Proposal, Reading, Result, Schema, Service,
    Slot, Source, Speaker, StatePolicy, Status, Tracker,
};

/// Finds enum members that the user names word for word.
struct Keywords;

impl NluBackend for Keywords {
    fn read(&self, frames: &[Frame<'_>]) -> Result<Vec<Evidence>> {
        Ok(frames.iter().map(keywords).collect())
    }
}

fn keywords(frame: &Frame<'_>) -> Evidence {
    let words: Vec<&str> = frame.utterance.split(|c: char| !c.is_alphanumeric()).collect();
    let mut evidence = Evidence::new(frame.service);
    evidence.intents[0] = 1.0;
    for (slot, found) in frame.service.slots.iter().zip(&mut evidence.slots) {
        let mut members = slot.members.iter().flatten();
        if let Some(index) = members.position(|member| words.contains(&member.as_str())) {
            let reading = Reading::Member { speaker: Speaker::User, index };
            found.status = Status::active(0.9);
            found.values.push(Proposal { reading, probability: 0.9 });
        }
    }
    evidence
}

/// The default policy, except that the user cannot change what the host has set.
struct HostWins;

impl StatePolicy for HostWins {
    fn decide(&self, frame: &Frame<'_>, evidence: &Evidence) -> Decision {
        let is_locked = |slot: &str| {
            frame.state().value(slot).is_some_and(|value| value.source == Source::Host)
        };
        let mut decision = DefaultPolicy::default().decide(frame, evidence);
        decision.edits.retain(|edit| !is_locked(&edit.slot));
        decision
    }
}

fn main() -> Result<()> {
    let lamp = Service::new("lamp", "A desk lamp")
        .with_slot(Slot::choice("colour", "Colour of the light", ["red", "green", "white"]))
        .with_slot(Slot::choice("brightness", "How bright it is", ["dim", "bright"]))
        .with_intent(Intent::new("adjust", "Adjust the lamp").accepts(["colour", "brightness"]));
    let mut tracker = Tracker::new(Keywords, Schema::new([lamp])?).with_policy(HostWins);

    tracker.set("lamp", "brightness", "dim")?;
    tracker.observe_turn("make it bright green")?;
    for (slot, value) in tracker.state("lamp")?.values() {
        println!("{slot} = {value}, from {:?}", value.source);
    }
    Ok(())
}
