//! Tracks an evening out across three services, with no hint of which a turn is about.

use sppd_dst::{Model, Result, Schema, SystemTurn, Tracker, Turn};

fn main() -> Result<()> {
    let schema = Schema::from_json(include_str!("data/evening.json"))?;
    let mut tracker = Tracker::new(Model::bundled()?, schema);

    let offer = SystemTurn::new("How about Casa Lume?").offer("restaurant", "name", "Casa Lume");
    let turns = [
        Turn::new("I'm looking for a Portuguese restaurant in Bristol"),
        Turn::new("Sounds good. Book a table for three on Friday").after(offer),
        Turn::new("No, make it 8:30 pm").after("Shall I book it for 7 pm?"),
        Turn::new("Will it rain there that day?").after("Your table is booked."),
        Turn::new("Get us a luxury taxi. What's the fare?").after("It will stay dry."),
        Turn::new("To 12 Harbour Road").after("Where to?"),
    ];
    for turn in turns {
        if !turn.system.text.is_empty() {
            println!("system: {}", turn.system.text);
        }
        println!("user:   {}", turn.text);
        let update = tracker.observe_turn(turn)?;
        for service in update.services() {
            let intent = service.intent.as_deref().unwrap_or("none");
            println!(
                "          {}: intent {intent}, asks for {:?}",
                service.service, service.requested
            );
        }
        for change in update.changes() {
            let Some(value) = &change.value else { continue };
            println!("          {change}  ({:.2}, {:?})", value.confidence, value.source);
        }
    }
    Ok(())
}
