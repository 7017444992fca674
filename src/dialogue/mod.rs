//! Turns, values and the state that they build up.

mod state;
mod turn;
mod value;

pub(crate) use state::SlotRecord;
pub use state::{DialogueState, ServiceState};
pub use turn::{ActKind, Scope, SystemAct, SystemTurn, Turn};
pub use value::{Content, Source, Speaker, Value};

/// Whether two texts differ at most in letter case and outer white space.
pub(crate) fn same_text(a: &str, b: &str) -> bool {
    fn folded(text: &str) -> impl Iterator<Item = char> {
        text.trim().chars().flat_map(char::to_lowercase)
    }
    folded(a).eq(folded(b))
}

/// Whether a value can start or end at a byte position: anywhere but inside a run of letters or
/// of digits. Scripts without letter case need not put spaces between words.
pub(crate) fn is_word_boundary(text: &str, at: usize) -> bool {
    let Some((before, after)) = text[..at].chars().next_back().zip(text[at..].chars().next())
    else {
        return true;
    };
    let letter = |c: char| c.is_lowercase() || c.is_uppercase();
    !(letter(before) && letter(after) || before.is_numeric() && after.is_numeric())
}

/// Where a text holds a value as whole words, in any letter case.
pub(crate) fn occurrences(text: &str, value: &str) -> Vec<std::ops::Range<usize>> {
    let value = value.trim();
    let ranges = text.char_indices().map(|(start, _)| start..start + value.len());
    ranges
        .filter(|range| {
            !value.is_empty()
                && text.get(range.clone()).is_some_and(|found| {
                    found.len() == found.trim().len() && same_text(found, value)
                })
        })
        .filter(|range| is_word_boundary(text, range.start) && is_word_boundary(text, range.end))
        .collect()
}

/// Whether two slots' values agree, or both are unset.
pub(crate) fn same_value(a: Option<&Value>, b: Option<&Value>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => a.agrees_with(b),
        (a, b) => a.is_none() && b.is_none(),
    }
}
