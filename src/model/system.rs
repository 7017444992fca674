//! The systems that a model file can hold.

use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::policy::{AccumulatingPolicy, DefaultPolicy, SppdPolicy};
use crate::{Error, Result, StatePolicy};

/// A model's input layout and heads. It parses from `one-pass`, `sppd`, `sppd-shared` and
/// `golomb`. `docs/published-systems.md` compares them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum System {
    /// This crate's own, which reads a turn once. The bundled model is one.
    #[default]
    OnePass,
    /// SPPD as published: six sentence-pair models, each with its own encoder.
    Sppd,
    /// SPPD's six models over one encoder.
    SppdShared,
    /// GOLOMB: a question for each slot, answered from the exchange's text.
    Golomb,
}

impl System {
    /// The policy that the system was designed with, for
    /// [`Tracker::with_policy`](crate::Tracker::with_policy).
    pub fn policy(self) -> Arc<dyn StatePolicy> {
        match self {
            Self::OnePass => Arc::new(DefaultPolicy),
            Self::Sppd | Self::SppdShared => Arc::new(SppdPolicy::default()),
            Self::Golomb => Arc::new(AccumulatingPolicy),
        }
    }
}

impl FromStr for System {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        serde_json::from_value(name.to_lowercase().replace('-', "_").into()).map_err(|_| {
            Error::Data(format!("`{name}` is none of one-pass, sppd, sppd-shared and golomb"))
        })
    }
}
