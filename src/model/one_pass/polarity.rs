//! Finds the words that affirm and deny. The pretrained encoder puts "yes" and "no" close
//! together, and is slow to learn the difference.

use crate::model::passage::Side;

/// The lone "t" ends "don't" and its kin.
const DENIALS: &str = "no not nope nah never none nothing neither nor without t cannot dont \
    doesnt didnt isnt wont cant havent";
const ASSENTS: &str = "yes yeah yep yup sure ok okay correct right definitely absolutely";

/// How many words after a denial it can bear on.
const REACH: usize = 5;
/// How many words may open a reply, as in "oh, no".
const OPENING: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mood {
    Plain,
    Denial,
    /// After a denial, in its clause.
    Denied,
}

pub(super) struct Polarity {
    /// For each piece.
    pub moods: Vec<Mood>,
    pub opens_with_yes: bool,
    pub opens_with_no: bool,
}

impl Polarity {
    pub fn new(side: &Side) -> Self {
        let mut found = Self { moods: Vec::new(), opens_with_yes: false, opens_with_no: false };
        let (mut reach, mut count) = (0usize, 0);
        for pieces in side.words() {
            let word = side.text_of(pieces.clone()).to_lowercase();
            let is_in = |list: &str| list.split(' ').any(|known| known == word);
            let mood = if is_in(DENIALS) {
                reach = REACH;
                Mood::Denial
            } else if reach == 0 || is_in(", . ; : ! ? but just instead") {
                reach = 0;
                Mood::Plain
            } else {
                reach -= 1;
                Mood::Denied
            };
            if count < OPENING {
                found.opens_with_yes |= is_in(ASSENTS) && mood == Mood::Plain;
                found.opens_with_no |= mood == Mood::Denial && word != "t";
            }
            count += usize::from(word.contains(char::is_alphanumeric));
            found.moods.extend(pieces.map(|_| mood));
        }
        found
    }
}
