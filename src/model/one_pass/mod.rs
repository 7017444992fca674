//! The default system: all of SPPD's predictions for a frame, from one pass of the encoder.
//!
//! A service becomes a [`Card`], whose texts are encoded once. A frame becomes rows of a
//! [`Batch`], which attend to those texts. The network's [`Scores`] answer `questions`, which
//! tracking decodes and training fits.

mod backend;
mod card;
mod decode;
mod features;
mod layout;
mod lexical;
mod network;
mod polarity;
pub(crate) mod questions;
mod reader;
mod router;
mod views;
mod words;

pub(crate) use backend::OnePass;
pub(crate) use network::{Network, UNARY};
#[cfg(feature = "train")]
pub(crate) use {
    card::{Card, TextId, Texts, Wording},
    layout::{Batch, Showing},
    network::Unary,
};
