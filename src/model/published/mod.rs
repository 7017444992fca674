//! SPPD and GOLOMB as published. Both read many sequences for a frame, and score their tokens.
//!
//! A system writes a frame's sequences on a [`Sheet`], and says what is [`Asked`] of them. The
//! [`Scorer`] answers. Tracking decodes the answers, and training fits them.

mod asked;
mod backend;
mod golomb;
mod scorer;
mod sheet;
mod sppd;

pub(crate) use backend::Published;
pub(crate) use scorer::Scorer;
#[cfg(feature = "train")]
pub(crate) use {
    asked::{Asked, Gate, Pair, Prompt, Values},
    scorer::encoder_names,
    sheet::Sheet,
    sppd::relation,
};
