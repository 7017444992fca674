//! Many dialogues on threads. Between turns each is only a snapshot in a store, as it would be
//! behind a load balancer.

use std::collections::BTreeMap;
use std::error::Error;
use std::sync::Mutex;
use std::thread;

use sppd_dst::{Model, Schema, Tracker, Turn};

type Outcome = Result<(), Box<dyn Error + Send + Sync>>;

struct Server {
    /// Holds the model and the encoded schema, which every dialogue shares.
    template: Tracker,
    store: Mutex<BTreeMap<String, String>>,
}

impl Server {
    fn open(&self, id: &str) -> Result<Tracker, Box<dyn Error + Send + Sync>> {
        let mut tracker = self.template.new_dialogue();
        if let Some(json) = self.store.lock().expect("no thread panics").get(id) {
            tracker.restore(&serde_json::from_str(json)?)?;
        }
        Ok(tracker)
    }

    fn handle(&self, id: &str, turn: Turn) -> Outcome {
        let mut tracker = self.open(id)?;
        tracker.observe_turn(turn)?;
        let json = serde_json::to_string(&tracker.snapshot())?;
        self.store.lock().expect("no thread panics").insert(id.to_owned(), json);
        Ok(())
    }
}

fn main() -> Outcome {
    let schema = Schema::from_json(include_str!("data/evening.json"))?;
    let server =
        Server { template: Tracker::new(Model::bundled()?, schema), store: Mutex::default() };
    let cities = ["Leeds", "Porto", "Osaka", "Denver"];

    thread::scope(|scope| {
        let server = &server;
        let clients = cities.map(|city| {
            scope.spawn(move || {
                server.handle(city, Turn::new("What's the weather like tomorrow?"))?;
                server.handle(city, Turn::new(format!("In {city}")).after("In which city?"))
            })
        });
        clients.into_iter().try_for_each(|client| client.join().expect("no thread panics"))
    })?;

    // Turns that arrive together can share one call.
    let mut trackers =
        cities.iter().map(|city| server.open(city)).collect::<Result<Vec<_>, _>>()?;
    let turns = trackers.iter_mut().map(|tracker| (tracker, "And the weather on Sunday?"));
    for result in Tracker::observe_turns(turns) {
        result?;
    }
    for tracker in &trackers {
        let weather = tracker.state("weather")?;
        println!("{:?} on {:?}", weather.text("city"), weather.text("date"));
    }
    Ok(())
}
