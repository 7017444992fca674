//! Offline dialogue state tracking for services that you describe in plain words.
//!
//! Give a [`Tracker`] a [`Schema`] and each turn of an English dialogue. It keeps, for each service,
//! the user's intent, the slots that they ask about and the values that they have given. The
//! bundled model runs on a CPU in milliseconds, and needs no training on your schema.
//!
//! A debug build is very slow without this in your `Cargo.toml`:
//!
//! ```toml
//! [profile.dev.package."*"]
//! opt-level = 3
//! ```
//!
//! # Track a dialogue
//!
//! ```
//! # #[cfg(feature = "bundled")] {
//! use sppd_dst::{Intent, Model, Schema, Service, Slot, SystemTurn, Tracker, Turn};
//!
//! let taxi = Service::new("taxi", "Order a taxi")
//!     .with_slot(Slot::text("destination", "Place or address that the taxi goes to"))
//!     .with_slot(Slot::choice("riders", "Number of passengers", 1..=6))
//!     .with_intent(Intent::new("order", "Order a taxi").requires(["destination", "riders"]));
//! let mut tracker = Tracker::new(Model::bundled()?, Schema::new([taxi])?);
//!
//! tracker.observe_turn("I need a taxi to 16 Maple Crescent")?;
//! let question = SystemTurn::new("For two people?").confirm("taxi", "riders", "2");
//! let update = tracker.observe_turn(Turn::new("No, there are three of us").after(question))?;
//!
//! assert_eq!(update.changes()[0].to_string(), "taxi.riders = 3");
//! assert_eq!(tracker.state("taxi")?.text("destination"), Some("16 Maple Crescent"));
//! # }
//! # Ok::<(), sppd_dst::Error>(())
//! ```
//!
//! Every [`Value`] tells its [`Source`] and a confidence. With several services, the tracker finds
//! the ones that a turn concerns, unless the [`Turn`] says.
//!
//! # Fill a tool's arguments
//!
//! [`Schema::from_json`] also reads OpenAI, Anthropic and MCP tool definitions. A [`Call`] says what
//! is still missing, and then gives the arguments as your own type.
//!
//! ```
//! # #[cfg(feature = "bundled")] {
//! use sppd_dst::jiff::{ZonedDateTime, civil::Date};
//! use sppd_dst::{Model, Schema, Tracker};
//!
//! #[derive(serde::Deserialize)]
//! struct Forecast {
//!     city: String,
//!     date: Date,
//! }
//!
//! let schema = Schema::from_json(r#"{
//!     "name": "forecast",
//!     "description": "Get the weather forecast",
//!     "input_schema": {
//!         "properties": {
//!             "city": {"type": "string", "description": "City to get the weather for"},
//!             "date": {"type": "string", "format": "date", "description": "Day of the forecast"}
//!         },
//!         "required": ["city", "date"]
//!     }
//! }"#)?;
//! let mut tracker = Tracker::new(Model::bundled()?, schema);
//! tracker.observe_turn("What will the weather be in Oslo tomorrow?")?;
//!
//! let now = ZonedDateTime::now();
//! let forecast: Forecast = tracker.call("forecast", &now)?.ok_or("no intent")?.parse()?;
//! assert_eq!((forecast.city.as_str(), forecast.date), ("Oslo", now.date().tomorrow()?));
//! tracker.finish("forecast")?;
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Stay in charge, and store a dialogue
//!
//! ```
//! # #[cfg(feature = "bundled")] {
//! # use sppd_dst::*;
//! # let schema = Schema::new([Service::new("table", "").with_slot(Slot::text("time", ""))])?;
//! # let mut tracker = Tracker::new(Model::bundled()?, schema);
//! tracker.set("table", "time", "7 pm")?;
//! tracker.set("table", "time", "8 pm")?;
//! tracker.reject("table", "time")?; // 8 pm is sold out
//! let stored = serde_json::to_string(&tracker.snapshot())?;
//!
//! let mut later = tracker.new_dialogue();
//! later.restore(&serde_json::from_str(&stored)?)?;
//! assert_eq!(later.state("table")?.text("time"), Some("7 pm"));
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Replace a part
//!
//! A turn goes from the [`Tracker`] to an [`NluBackend`], which returns probabilities, and then to a
//! [`StatePolicy`], which decides what changes. Both are traits that you can implement. An
//! [`Ensemble`] averages several backends.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `bundled` (default) | `Model::bundled`, with the weights in the binary |
//! | `model` | `Model` on the CPU, for weights from a file |
//! | `wgpu`, `ndarray` | Those devices |
//! | `train` | The `train` module |
//! | `cli` | The `sppd-dst` command |
//!
//! With none, the crate is the tracker and its policies, and does not build burn.
#![warn(missing_docs)]
#![forbid(unsafe_code)]

pub mod corpus;
mod dialogue;
mod error;
mod json;
mod limits;
#[cfg(feature = "model")]
mod model;
mod nlu;
pub mod policy;
mod schema;
mod tracker;
#[cfg(feature = "train")]
pub mod train;
mod typed;

pub use dialogue::{
    ActKind, Content, DialogueState, Scope, ServiceState, Source, Speaker, SystemAct, SystemTurn,
    Turn, Value,
};
pub use error::{Error, ItemKind, ModelFault, Result, SchemaFault};
/// The date and time library that typed values use.
pub use jiff;
pub use limits::Limit;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use model::bare::bare_encoder;
#[cfg(feature = "model")]
pub use model::{Device, Model, ModelOptions, System};
pub use nlu::{
    Candidate, Ensemble, Evidence, Frame, NluBackend, Proposal, Reading, SlotEvidence, Sources,
    Status,
};
pub use policy::{Decision, Edit, StatePolicy};
pub use schema::{Intent, Need, Parameter, Schema, Service, Slot, ValueType};
pub use tracker::{Call, Change, ServiceUpdate, Snapshot, Tracker, Update};
pub use typed::Typed;
