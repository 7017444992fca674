//! Typed values.

/// A text with its number words in digits.
pub(crate) fn digits(text: &str) -> String {
    text2num::replace_numbers_in_text(text, &text2num::Language::english(), 0.0)
}
