//! Cuts text into the words that the grammars match.

const DIGITS: &str = "o oh nought zero one two three four five six seven eight nine";

/// A text with its number words in digits.
pub(crate) fn digits(text: &str) -> String {
    // text2num overflows on more decimal places than a `u64` has digits.
    let is_digit = |word: &&str| DIGITS.split(' ').any(|digit| digit.eq_ignore_ascii_case(word));
    let words: Vec<&str> =
        text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    if words.split(|word| !is_digit(word)).any(|run| run.len() > 18) {
        return text.to_owned();
    }
    text2num::replace_numbers_in_text(text, &text2num::Language::english(), 0.0)
}

/// Lower-case words, numbers with their inner punctuation, and single symbols. "7pm" is two words.
pub(super) fn split(text: &str) -> Vec<String> {
    let lower = text.to_lowercase().replace("a.m", "am").replace("p.m", "pm").replace('−', "-");
    let chars: Vec<char> = digits(&lower).chars().collect();
    let is_digit = |at: usize| chars.get(at).is_some_and(char::is_ascii_digit);
    let mut words: Vec<String> = Vec::new();
    for (at, &c) in chars.iter().enumerate() {
        let before = at.checked_sub(1).map(|at| chars[at]);
        let last =
            words.last_mut().filter(|word| before.is_some_and(|before| word.ends_with(before)));
        let is_inner = ".,:/-".contains(c) && is_digit(at + 1);
        let continues = |word: &&mut String| match word
            .starts_with(|c: char| c.is_ascii_digit() || ".-".contains(c))
        {
            true => c.is_ascii_digit() || is_inner,
            false => c.is_alphabetic() && word.starts_with(char::is_alphabetic),
        };
        let is_sign_of_money = c == '-' && chars.get(at + 1).is_some_and(|&c| "$£€₹".contains(c));
        let starts_number = (".-".contains(c) && is_inner || is_sign_of_money)
            && !before.is_some_and(char::is_alphanumeric);
        match last.filter(continues) {
            Some(word) => word.push(c),
            None if starts_number || !(c.is_whitespace() || ".,-!?'’\"()_".contains(c)) => {
                words.push(c.to_string())
            }
            None => {}
        }
    }
    words
}

pub(super) fn without<'a>(words: &[&'a str], fillers: &[&str]) -> Vec<&'a str> {
    words.iter().copied().filter(|word| !fillers.contains(word)).collect()
}
