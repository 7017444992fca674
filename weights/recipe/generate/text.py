"""Joins clauses into utterances and roughens them, while keeping track of the values in them.

Until `render`, a value lies in its text between private-use characters, with its service and
slot. Nothing here changes a marked value, so a span always equals the value in the state.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from sgd import Span

from .grammar import draw

_OPEN = "\ue000[^\ue002]*\ue002"
_MARK = re.compile("\ue000([^\ue001]*)\ue001([^\ue002]*)\ue002([^\ue003]*)\ue003")
_QUESTION = re.compile(
    r"((and|also|so|but|oh|ok),? )?(what|how|when|where|which|who|why|is|are|does|any chance"
    r"|(can|could|would|will|do|did|may|shall|should|have|am) (i|you|we|it|they|there|that))\b",
    re.IGNORECASE,
)
_RELATIVE_DAY = r"to(morrow|day|night)|yesterday|next |this |last |the day |\w+ (days|weeks?) "
_REPAIRS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rf"\b[Oo]n ({_OPEN}(?:{_RELATIVE_DAY}))", r"\1"),
        (rf"\b(?:[Aa]n?|[Tt]he|[Mm]y|[Oo]ur) ({_OPEN}(?i:an?|the|my|our) )", r"\1"),
        (rf"\b([Aa]) ({_OPEN}(?!one|eu|Eu)[aeioAEIO])", r"\1n \2"),
        (rf"\b([Aa])n ({_OPEN}[b-df-gj-np-tv-z])", r"\1 \2"),
        (
            "(a couple\ue003) (?=[a-z]{3,}s\\b|people)(?!this|thanks|works|suits|sounds|plus)",
            r"\1 of ",
        ),
        (" {2,}", " "),
    )
]
_SECOND_PERSON = {
    "i am": "you are", "i was": "you were", "i'm": "you're", "we": "you", "i": "you", "my": "your",
    "our": "your", "me": "you", "us": "you", "mine": "yours", "ours": "yours", "you": "we",
    "your": "our", "myself": "yourself", "ourselves": "yourselves",
}  # fmt: skip
_PRONOUN = re.compile(rf"\b({'|'.join(_SECOND_PERSON)})\b", re.IGNORECASE)


@dataclass(frozen=True)
class Rendered:
    utterance: str
    spans: dict[str, list[Span]]
    """By service."""


def mark(words: str, service: str = "", slot: str = "") -> str:
    """Shield words from change. With a slot, they also become a span."""
    return f"\ue000{service}\ue001{slot}\ue002{words}\ue003"


def render(text: str) -> Rendered:
    for pattern, replacement in _REPAIRS:
        text = pattern.sub(replacement, text)
    text = text.strip()
    spans: dict[str, list[Span]] = {}
    utterance, position = "", 0
    for match in _MARK.finditer(text):
        service, slot, words = match.groups()
        utterance += text[position : match.start()]
        if slot:
            span = Span(slot, len(utterance), len(utterance) + len(words))
            spans.setdefault(service, []).append(span)
        utterance += words
        position = match.end()
    return Rendered(utterance + text[position:], spans)


def humanise(name: str) -> str:
    """`visitDay` and `visit_day` become `visit day`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_.-]+", " ", name).lower().strip()


def listing(items: Sequence[str], last: str = " and ") -> str:
    return ", ".join(items[:-1]) + last + items[-1] if len(items) > 1 else items[0]


def second_person(text: str) -> str:
    """Turn a user's phrase into the system's: `for my dog` becomes `for your dog`."""
    return _PRONOUN.sub(lambda pronoun: _SECOND_PERSON[pronoun[0].lower()], text)


def lead_into(lead: str, clause: str) -> str:
    """Put words such as "oh and" or "thanks." before a clause."""
    if not lead:
        return clause
    return f"{lead} {_capitalise(clause) if lead[-1] in '.?!' else decapitalise(clause)}"


def sentences(clauses: Sequence[str]) -> str:
    return " ".join(_close(_capitalise(clause)) for clause in clauses if clause)


def typed(rng: Random, clauses: Sequence[str]) -> str:
    """Join clauses as someone types them, with care or without."""
    careful = rng.random() < 0.55
    text = ""
    for clause in filter(None, clauses):
        if text and text[-1] not in ".?!,:" and rng.random() < (0.3 if careful else 0.7):
            text += rng.choice([", "] * 7 + [" - ", "... "]) + decapitalise(clause)
        elif text.endswith((",", ":")):
            text += " " + decapitalise(clause)
        else:
            text = _close(text) + " " if text else ""
            text += _capitalise(clause) if careful else clause
    if rng.random() < (0.85 if careful else 0.15):
        text = _close(text)
    if rng.random() < 0.06:
        text = _outside_values(text, lambda part: _mistype(rng, part))
    if rng.random() < 0.025:
        text += " " + draw(rng, "emoji")
    return text


def transcribed(rng: Random, clauses: Sequence[str]) -> str:
    """Join clauses as a speech recogniser writes them."""

    def hesitate(_: re.Match[str]) -> str:
        return f" {draw(rng, 'hesitation')} " if rng.random() < 0.05 else " "

    def flatten(part: str) -> str:
        return re.sub(" +", hesitate, re.sub(r"[^\w'’£$€%]", " ", part.lower()))

    start = draw(rng, "hesitation") if rng.random() < 0.3 else ""
    return _outside_values(" ".join([start, *clauses]), flatten)


def spoken(words: str) -> str:
    """A value as it stands in a transcript."""
    return re.sub(r'[,.!?:](?= |$)|[()"]', "", words.lower()).strip() or words


def _outside_values(text: str, change: Callable[[str], str]) -> str:
    parts = re.split("(\ue000[^\ue003]*\ue003)", text)
    return "".join(part if index % 2 else change(part) for index, part in enumerate(parts))


def _mistype(rng: Random, text: str) -> str:
    def slip(match: re.Match[str]) -> str:
        word = match[0]
        if rng.random() > 0.25:
            return word
        at = rng.randrange(1, len(word) - 1)
        first, second = word[at], word[at + 1]
        middle = rng.choice([second, second + first, first + first + second])
        return word[:at] + middle + word[at + 2 :]

    return re.sub("[a-z]{5,}", slip, text.replace("'", ""))


def _capitalise(text: str) -> str:
    return text[:1].upper() + text[1:]


def decapitalise(text: str) -> str:
    return text if re.match(r"I\b|.[A-Z]", text) else text[:1].lower() + text[1:]


def _close(text: str) -> str:
    if text.rstrip("\ue003")[-1:] in ".?!":
        return text
    last = re.split(r"[.?!] ", text)[-1]
    asks = _QUESTION.match(last) or _QUESTION.match(last.split(", ", 1)[-1])
    return text.rstrip(",:") + ("?" if asks else ".")
