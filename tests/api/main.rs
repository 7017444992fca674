//! Tests of the public API. They share one binary, because linking burn is slow.

#[cfg(feature = "bundled")]
mod bundled;
mod calls;
#[cfg(feature = "cli")]
mod cli;
mod corpus;
#[cfg(feature = "bundled")]
mod devices;
mod edits;
mod ensemble;
mod import;
#[cfg(feature = "bundled")]
mod model_file;
mod properties;
#[cfg(feature = "train")]
mod published;
mod schema;
mod snapshots;
mod support;
#[cfg(feature = "train")]
mod training;
mod turns;
mod typed;
