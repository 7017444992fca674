"""Splits names into words and finds values in utterances."""

import re
from calendar import month_name
from dataclasses import dataclass

NUMBER_WORDS = re.findall(
    r"\w+",
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty",
)
_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a an the of for to in on at by with from and or is are was were be been it its this that "
        "what which who whom where when how why do does did has have had i me my you your we s "
        "as e g etc can will would please specific specified given information info details data",
    )
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_QUOTES = "\"'‘’“” \t\n"


@dataclass(frozen=True, order=True)
class Extent:
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Extent") -> bool:
        return self.start < other.end and other.start < self.end


def words(text: str) -> list[str]:
    """Lower-case words, with camelCase and snake_case taken apart."""
    return [word.lower() for word in _WORD.findall(text)]


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in _STOP_WORDS]


def stems(text: str) -> frozenset[str]:
    """Crude stems of the content words, to tell whether two texts share a subject."""
    return frozenset(word.removesuffix("s")[:5] for word in content_words(text))


def find(value: str, text: str) -> list[Extent]:
    """Where `value` stands as whole words, in any case, and not inside a number or an address."""
    value = value.strip(_QUOTES)
    if not any(character.isalnum() for character in value):
        return []
    lowered, sought = text.lower(), value.lower()
    if len(lowered) != len(text):
        return []
    extents = []
    start = lowered.find(sought)
    while start >= 0:
        end = start + len(sought)
        before, after = text[max(start - 2, 0) : start], text[end : end + 2]
        glued = re.search(r"\w$|\w[.@/]$", before) or re.match(r"\w|[.@]\w", after)
        in_number = (value[0].isdigit() and re.search(r"\d[,:-]$", before)) or (
            value[-1].isdigit() and re.match(r"[,:/-]\d", after)
        )
        if not glued and not in_number:
            extents.append(Extent(start, end))
        start = lowered.find(sought, end)
    return extents


def find_spelled(value: str, text: str) -> list[Extent]:
    """Like `find`, but a normalised number, date or time also matches its usual spellings."""
    for spelling in _spellings(value.strip()):
        if extents := find(spelling, text):
            return extents
    return []


def _spellings(value: str) -> list[str]:
    if re.fullmatch(r"(0|[1-9]\d{0,14})(\.0)?", value):
        number = int(value.removesuffix(".0"))
        in_words = NUMBER_WORDS[number : number + 1] if number > 1 else []
        return [value, str(number), f"{number:,}", f"{number}.00", *in_words]
    if date := re.fullmatch(r"(\d{4})-(0[1-9]|1[0-2])-(\d\d)", value):
        year, month, day = date[1], month_name[int(date[2])], int(date[3])
        days = [f"{day}{suffix}" for suffix in ("", "st", "nd", "rd", "th")]
        dates = [f for d in days for f in (f"{month} {d}", f"{d} of {month}", f"{d} {month}")]
        return [value, *(f"{d}{gap}{year}" for d in dates for gap in (", ", " "))]
    if time := re.fullmatch(r"(\d\d?):(\d\d)", value):
        hour, half = (int(time[1]) - 1) % 12 + 1, "am" if int(time[1]) < 12 else "pm"
        clocks = [value, f"{hour}:{time[2]}", *([str(hour)] if time[2] == "00" else [])]
        return [*(f"{clock}{gap}{half}" for clock in clocks for gap in (" ", "")), value]
    return [value]


_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_CLOSING = re.compile(r"[.,;:!?%)\]}]+|''?|n't|'(s|m|d|re|ve|ll)", re.IGNORECASE)
_OPENING = ("(", "[", "{", "``", "`", "$", "£")


def detokenize(tokens: list[str]) -> tuple[str, list[Extent]]:
    """Join Penn Treebank tokens into running text, and say where each one went."""
    text, extents, previous = "", [], "("
    for raw in tokens:
        token = _BRACKETS.get(raw, raw)
        if previous not in _OPENING and not _CLOSING.fullmatch(token):
            text += " "
        shown = {"``": '"', "''": '"', "`": "'"}.get(token, token)
        extents.append(Extent(len(text), len(text) + len(shown)))
        text += shown
        previous = token
    return text, extents
