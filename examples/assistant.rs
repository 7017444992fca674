//! A whole form-filling assistant over tool definitions. It asks for what is missing or unclear,
//! confirms, and makes the call. Try "I need a meeting room tomorrow for six".

use std::io::{self, Write};

use sppd_dst::jiff::ZonedDateTime;
use sppd_dst::{
    ActKind, Model, Result, Schema, SystemTurn, Tracker, Turn, Typed, Update, ValueType,
};

const PROMPT: &str = "I can book a meeting room or register a visitor.";

struct Assistant {
    tracker: Tracker,
    /// What it said last.
    said: SystemTurn,
}

impl Assistant {
    fn hear(&mut self, text: &str) -> Result<()> {
        let update = self.tracker.observe_turn(Turn::new(text).after(self.said.clone()))?;
        self.said = self.reply(text, &update)?;
        Ok(())
    }

    fn reply(&mut self, text: &str, update: &Update) -> Result<SystemTurn> {
        let now = ZonedDateTime::now();
        let Some(tool) = self.tracker.dialogue().focus().first().cloned() else {
            return Ok(SystemTurn::new(PROMPT));
        };
        let was_confirming =
            self.said.acts.iter().any(|act| act.kind == ActKind::Confirm && act.service == tool);
        if was_confirming {
            // A tool is its own intent, and only this host decides when it is over.
            self.tracker.set_intent(&tool, Some(&tool))?;
        }
        let Some(call) = self.tracker.call(&tool, &now)? else {
            return Ok(SystemTurn::new(PROMPT));
        };

        if let Some(slot) = call.unresolved().first() {
            let doubt = match self.tracker.typed(&tool, slot, &now)? {
                Some(Typed::Ambiguous { text, .. }) => {
                    format!("\"{text}\" can mean more than one thing.")
                }
                _ => "I can't use that.".to_owned(),
            };
            self.tracker.reject(&tool, slot)?;
            return self.ask(&tool, slot, &doubt);
        }
        if let Some(slot) = call.missing().first() {
            return self.ask(&tool, slot, "");
        }
        if was_confirming && update.changes().is_empty() {
            let answer = text.split([',', '.', '!']).next().unwrap_or_default();
            if ValueType::Boolean.resolve(answer, &now) == Typed::Boolean(true) {
                println!("  -> {tool}({})", call.arguments()?);
                self.tracker.finish(&tool)?;
                return Ok(
                    SystemTurn::new("Done. Anything else?").signal(&tool, ActKind::NotifySuccess)
                );
            }
        }
        let values: Vec<_> =
            self.tracker.state(&tool)?.values().filter(|(_, value)| !value.is_dontcare()).collect();
        let list: Vec<String> =
            values.iter().map(|(slot, value)| format!("{slot}: {value}")).collect();
        let question =
            SystemTurn::new(format!("{}. Say yes, or tell me what to change.", list.join(", ")));
        Ok(values
            .iter()
            .fold(question, |turn, (slot, value)| turn.confirm(&tool, slot, &value.to_string())))
    }

    fn ask(&self, tool: &str, slot: &str, lead: &str) -> Result<SystemTurn> {
        let description = &self.tracker.schema().service(tool)?.slot(slot)?.description;
        Ok(SystemTurn::new(format!("{lead} {description}?").trim()).request(tool, slot))
    }
}

fn main() -> Result<()> {
    let schema = Schema::from_json(include_str!("data/tools.json"))?;
    let tracker = Tracker::new(Model::bundled()?, schema);
    let mut assistant = Assistant { tracker, said: SystemTurn::new(PROMPT) };
    let mut lines = io::stdin().lines();
    loop {
        print!("{}\n> ", assistant.said.text);
        io::stdout().flush()?;
        let Some(line) = lines.next() else { return Ok(()) };
        assistant.hear(&line?)?;
    }
}
