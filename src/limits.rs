//! The sizes past which input is refused.

use std::fmt;

use crate::{Error, Result, SchemaFault};

/// A limit on input. Anything larger is refused before any work is done on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// Bytes in a user's utterance, or in a system turn's text and values: 65,536.
    TurnBytes,
    /// Acts in one system turn: 1,024.
    Acts,
    /// Services in a schema: 10,000.
    Services,
    /// Slots in a service: 256.
    Slots,
    /// Intents in a service: 128.
    Intents,
    /// Members of an enum: 5,000.
    Members,
    /// Bytes in a name or an enum member: 512.
    NameBytes,
    /// Bytes in a description: 16,384.
    DescriptionBytes,
    /// Levels of objects and references in an imported JSON Schema: 32.
    Nesting,
}

impl Limit {
    /// The largest size that is accepted.
    pub const fn max(self) -> usize {
        match self {
            Self::TurnBytes => 65_536,
            Self::Acts => 1_024,
            Self::Services => 10_000,
            Self::Slots => 256,
            Self::Intents => 128,
            Self::Members => 5_000,
            Self::NameBytes => 512,
            Self::DescriptionBytes => 16_384,
            Self::Nesting => 32,
        }
    }

    pub(crate) fn check(self, found: usize) -> Result<()> {
        if found > self.max() {
            return Err(Error::TooLarge { limit: self, found });
        }
        Ok(())
    }

    /// As [`Self::check`], for a part of a schema.
    pub(crate) fn check_schema(self, found: usize) -> Result<(), SchemaFault> {
        self.check(found).map_err(|_| SchemaFault::TooLarge(self, found))
    }

    /// As [`Self::check`], for an item of a schema.
    pub(crate) fn check_item(self, item: &str, found: usize) -> Result<()> {
        self.check_schema(found).map_err(|fault| {
            let item = &item[..item.floor_char_boundary(Self::NameBytes.max())];
            Error::schema(item, fault)
        })
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TurnBytes => "bytes in a turn",
            Self::Acts => "acts in a system turn",
            Self::Services => "services",
            Self::Slots => "slots",
            Self::Intents => "intents",
            Self::Members => "enum members",
            Self::NameBytes => "bytes in a name",
            Self::DescriptionBytes => "bytes in a description",
            Self::Nesting => "levels of nesting",
        })
    }
}
