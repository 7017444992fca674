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

/// Whether two slots' values agree, or both are unset.
pub(crate) fn same_value(a: Option<&Value>, b: Option<&Value>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => a.agrees_with(b),
        (a, b) => a.is_none() && b.is_none(),
    }
}
