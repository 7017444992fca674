//! Schema-guided dialogue state tracking.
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
#[cfg(feature = "model")]
pub use model::{Device, Model, ModelOptions};
pub use nlu::{
    Candidate, Evidence, Frame, NluBackend, Proposal, Reading, SlotEvidence, Sources, Status,
};
pub use policy::{Decision, Edit, StatePolicy};
pub use schema::{Intent, Need, Parameter, Schema, Service, Slot, ValueType};
pub use tracker::{Call, Change, ServiceUpdate, Snapshot, Tracker, Update};
pub use typed::Typed;
