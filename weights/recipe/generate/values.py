"""Draws values for slots."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from .catalog import SlotSpec, Source
from .grammar import code, draw
from .text import humanise, spoken
from .variants import Slot

_SMALL = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_IDIOMS = {2: "a couple", 6: "half a dozen", 12: "a dozen", 24: "two dozen", 100: "a hundred"}
_BIRTH = re.compile(r"\b(birth|dob|born)\b")
_PAST = re.compile(r"\b(happened|occurred|bought|purchased?|incident|was|were|began|noticed)\b")
_ATTEMPTS = 30


@dataclass(frozen=True)
class Value:
    key: str
    """What is meant: the file's member, the number in digits, or else the words."""
    words: str


def draw_value(rng: Random, slot: Slot, unlike: Sequence[Value] = ()) -> Value:
    """A value that differs from those given, unless the slot has no other."""
    taken = {spoken(text) for value in unlike for text in (value.key, value.words)}
    for _ in range(_ATTEMPTS):
        value = _any_value(rng, slot.spec)
        if spoken(value.key) not in taken and spoken(value.words) not in taken:
            break
    return value


def draw_values(rng: Random, slot: Slot, unlike: Sequence[Value] = ()) -> list[Value]:
    """One value, or for a list slot up to four."""
    values: list[Value] = []
    for _ in range(rng.choice([1, 1, 2, 2, 2, 3, 3, 4]) if slot.spec.is_list else 1):
        value = draw_value(rng, slot, [*unlike, *values])
        if all(value.key != other.key for other in values):
            values.append(value)
    return values


def reword(rng: Random, slot: Slot, key: str) -> Value:
    """Some way to say a member."""
    if key in slot.spec.members:
        return Value(key, rng.choice(slot.spec.members[key]))
    if slot.spec.source is Source.NUMBER:
        return Value(key, _number_words(rng, int(key)))
    return Value(key, key)


def _any_value(rng: Random, slot: SlotSpec) -> Value:
    match slot.source:
        case Source.ENUM | Source.BOOLEAN:
            member = rng.choice(list(slot.members))
            return Value(member, rng.choice(slot.members[member]))
        case Source.NUMBER:
            return _quantity(rng, slot)
        case Source.VALUES:
            words = rng.choice(slot.values)
        case Source.PATTERN:
            words = code(rng, rng.choice(slot.patterns))
        case Source.KIND:
            words = draw(rng, _pool(slot))
    return Value(words, words)


def _pool(slot: SlotSpec) -> str:
    if slot.kind == "date":
        about = " ".join([humanise(slot.name), *slot.about]).lower()
        if _BIRTH.search(about):
            return "birth_date"
        if _PAST.search(about):
            return "past_date"
    return slot.kind


def _quantity(rng: Random, slot: SlotSpec) -> Value:
    number = rng.choice(slot.numbers)
    rounded = int(round(number, 2 - len(str(number))))
    if rounded in slot.numbers and rng.random() < 0.6:
        number = rounded
    words = _number_words(rng, number)
    if slot.units:
        unit = rng.choice(slot.units)
        joined = words.isdigit() and len(unit) <= 2 and rng.random() < 0.5
        words += unit if joined else f" {unit}"
    return Value(str(number), words)


def _number_words(rng: Random, number: int) -> str:
    if number in _IDIOMS and rng.random() < 0.1:
        return _IDIOMS[number]
    if number < 0 or number >= 1000 or rng.random() > min(0.45, 6 / (number + 1) + 0.02):
        return str(number)
    return _spell(number, rng.choice(" -"))


def _spell(number: int, joint: str) -> str:
    if number < 20:
        return _SMALL[number]
    if number < 100:
        tens, rest = divmod(number, 10)
        return _TENS[tens - 2] + (joint + _SMALL[rest] if rest else "")
    hundreds, rest = divmod(number, 100)
    return f"{_SMALL[hundreds]} hundred" + (f" and {_spell(rest, joint)}" if rest else "")
