//! The crate's one error type.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::Limit;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, and where. Each message is complete without its `source`.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Something is wrong with a file or folder.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// Something is wrong with one dialogue of a corpus.
    #[error("dialogue `{id}`, turn {turn}: {cause}")]
    Dialogue {
        /// The dialogue's identifier.
        id: String,
        /// The position in its `turns`, from 0.
        turn: usize,
        /// What is wrong there.
        cause: Box<Error>,
    },
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// Text is not JSON, or not of the expected shape.
    #[error("bad JSON at `{item}`: {cause}")]
    Json {
        /// The path to the item, such as `[0].slots[2].name`.
        item: String,
        /// The parser's message, with line and column where it has them.
        cause: String,
    },
    /// A schema is inconsistent or holds something that cannot be tracked.
    #[error("schema item `{item}`: {cause}")]
    Schema {
        /// The item, as `service` or `service.slot`.
        item: String,
        /// What is wrong with it.
        cause: SchemaFault,
    },
    /// A name is not in the schema.
    #[error("the schema has no {kind} `{name}`")]
    Unknown {
        /// What the name was meant to name.
        kind: ItemKind,
        /// The name, after its service's where it has one.
        name: String,
    },
    /// A slot cannot hold a value.
    #[error("slot `{slot}` cannot hold `{value}`: it takes {expected}")]
    Value {
        /// The slot.
        slot: String,
        /// The refused value.
        value: String,
        /// What the slot takes.
        expected: String,
    },
    /// Input is past one of the crate's limits.
    #[error("too many {limit}: {found}, and the limit is {}", limit.max())]
    TooLarge {
        /// The limit.
        limit: Limit,
        /// The size of the input.
        found: usize,
    },
    /// A model file or a pretrained encoder cannot be used.
    #[error(transparent)]
    Model(#[from] ModelFault),
    /// The device that was asked for is not there.
    #[error("device unavailable: {0}")]
    Device(String),
    /// A backend or policy failed, or returned something that does not fit its input.
    #[error("backend or policy failed: {0}")]
    Backend(Box<dyn std::error::Error + Send + Sync>),
    /// A snapshot does not fit the schema. It is left as it was.
    #[error("the snapshot does not fit the schema: {}", .0.join("; "))]
    Snapshot(Vec<String>),
    /// The arguments of a call were asked for before they were complete.
    #[error("the call is not ready: {0}")]
    NotReady(String),
    /// Dialogues or training options cannot be used as they are.
    #[error("{0}")]
    Data(String),
}

/// The kinds of named item in a schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    /// A [`Service`](crate::Service).
    Service,
    /// A [`Slot`](crate::Slot).
    Slot,
    /// An [`Intent`](crate::Intent).
    Intent,
}

impl fmt::Display for ItemKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Service => "service",
            Self::Slot => "slot",
            Self::Intent => "intent",
        })
    }
}

/// What is wrong with an item of a schema.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SchemaFault {
    /// The schema is empty.
    #[error("there is no service")]
    NoServices,
    /// A name or an enum member is blank.
    #[error("a name or enum member is blank")]
    Blank,
    /// A name or an enum member is used twice.
    #[error("`{0}` is there twice")]
    Duplicate(String),
    /// An intent has the name that SGD files use for no intent.
    #[error("`NONE` stands for no intent, and cannot name one")]
    ReservedName,
    /// An intent names a slot that its service lacks.
    #[error("it names the slot `{0}`, which the service lacks")]
    UnknownSlot(String),
    /// A categorical slot has no members.
    #[error("it is categorical but has no possible values")]
    NoMembers,
    /// The item is past a limit.
    #[error("too many {}: {}, and the limit is {}", .0, .1, .0.max())]
    TooLarge(Limit, usize),
    /// An imported definition uses something that no slot can stand for.
    #[error("cannot be tracked: {0}")]
    Untrackable(String),
}

/// Why a model cannot be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelFault {
    /// The bytes do not begin as a model file does.
    #[error("not an sppd-dst model file")]
    NotAModel,
    /// The file is from a later release.
    #[error("the model file has format version {0}, which needs a newer sppd-dst")]
    Version(u32),
    /// The file is cut short or altered.
    #[error("the model file is damaged or cut short: its checksum does not match")]
    Checksum,
    /// A part of the model is missing or malformed.
    #[error("model part `{item}`: {cause}")]
    Part {
        /// The tensor or other part.
        item: String,
        /// What is wrong with it.
        cause: String,
    },
}

impl Error {
    /// Wraps the failure of a custom [`NluBackend`](crate::NluBackend).
    pub fn backend(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Backend(cause.into())
    }

    pub(crate) fn schema(item: impl Into<String>, cause: SchemaFault) -> Self {
        let item = item.into();
        Self::Schema { item, cause }
    }

    #[cfg(feature = "model")]
    pub(crate) fn model_part(item: &str, cause: impl fmt::Display) -> Self {
        let (item, cause) = (item.to_owned(), cause.to_string());
        ModelFault::Part { item, cause }.into()
    }
}

/// Names the file that an error is about.
pub(crate) trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<Error>> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::File { path: path.to_owned(), cause: Box::new(cause.into()) })
    }
}
