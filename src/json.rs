//! Reading JSON, with errors that name the item.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::error::InFile;
use crate::{Error, Result};

/// Deserializes anything, and says where it failed.
pub(crate) fn convert<'de, T: serde::Deserialize<'de>>(
    source: impl serde::Deserializer<'de>,
) -> Result<T> {
    serde_path_to_error::deserialize(source).map_err(|error| Error::Json {
        item: error.path().to_string(),
        cause: error.inner().to_string(),
    })
}

pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    let mut source = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}'));
    let value = convert(&mut source)?;
    source.end().map_err(|error| Error::Json { item: ".".into(), cause: error.to_string() })?;
    Ok(value)
}

/// Hands a file's text to `parse`. The file is UTF-8, or UTF-16 with a byte-order mark.
pub(crate) fn read<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let bytes = std::fs::read(path).in_file(path)?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => parse(&text),
        (_, encoding, true) => Err(Error::Data(format!(
            "the text is not valid {}; save the file as UTF-8",
            encoding.name()
        ))),
    }
    .in_file(path)
}
