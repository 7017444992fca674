"""Turns tool calls into dialogue states, by finding each argument in what the user said."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations
from random import Random
from typing import Any

from sgd import Frame, Service, Slot, Span, Speaker, State, Turn

from .corpus import Corpus
from .text import Extent, find, find_spelled, stems
from .tools import BOOLEAN, Tool, build_service, pick_siblings

MAX_VALUE_WORDS = 12
_VAGUE = re.compile(r"\b(specific|specified|particular|given|certain|some) $", re.IGNORECASE)
_NEGATION = re.compile(r"\b(no|not|without|disabled?|off|exclud\w+|false)\b|n['’]t", re.IGNORECASE)


@dataclass
class Exchange:
    """A user's turn, the system's turn before it, and the arguments that it gives or changes."""

    system: str
    user: str
    arguments: dict[str, Any] = field(default_factory=dict)


@dataclass
class Call:
    tool: Tool
    arguments: dict[str, Any]


@dataclass
class _Reading:
    """What one user turn sets, and the slots whose arguments it does not support."""

    extents: dict[str, list[Extent]] = field(default_factory=dict)
    members: dict[str, list[str]] = field(default_factory=dict)
    unsupported: list[str] = field(default_factory=list)


@dataclass
class Labelled:
    service: Service
    turns: list[Turn]


def add_request(
    corpus: Corpus,
    exchanges: Sequence[Exchange],
    calls: Sequence[Call],
    pools: Mapping[str, Sequence[Tool]],
    rng: Random,
) -> None:
    """Add a dialogue for each tool that is called once. `pools` holds siblings by group."""
    counts = Counter(call.tool.name for call in calls)
    said = [name for call in calls for name in call.arguments]
    text = " ".join(exchange.user for exchange in exchanges)
    for call in calls:
        if counts[call.tool.name] > 1 or call.tool.name in text:
            continue
        # Among several calls, one without arguments has usually missed some.
        if len(calls) > 1 and call.tool.slots and not call.arguments:
            continue
        pool = [tool for tool in pools.get(call.tool.group, ()) if tool.name not in counts]
        siblings = pick_siblings(call.tool, pool, text, said, rng)
        doubtful = [
            s for s in call.tool.slots if s.name not in call.arguments and _seems_said(s, text)
        ]
        tool = replace(call.tool, slots=[s for s in call.tool.slots if s not in doubtful])
        if labelled := label(tool, siblings, _spread(call, exchanges), rng):
            corpus.add([labelled.service], labelled.turns)


def _seems_said(slot: Slot, text: str) -> bool:
    """Whether the text names the slot, one of its members or one of its example values."""
    listed = re.search(r"(?:e\.g\.|such as),? (.*)", slot.description)
    examples = re.split(r",|\bor\b", listed[1]) if listed else []
    values = [value.strip(" ().") for value in (*examples, *slot.possible_values)]
    named = bool(stems(slot.name)) and stems(slot.name) <= stems(text)
    return named or any(find(value, text) for value in values if len(value) > 2)


def _spread(call: Call, exchanges: Sequence[Exchange]) -> list[Exchange]:
    """Give each of a final call's arguments to the first turn that supports it."""
    spread = [Exchange(exchange.system, exchange.user) for exchange in exchanges]
    for name, value in call.arguments.items():
        supporting = (e for e in spread if not _read(call.tool, e.user, {name: value}).unsupported)
        next(supporting, spread[-1]).arguments[name] = value
    return spread


def label(
    tool: Tool, siblings: Sequence[Tool], exchanges: Sequence[Exchange], rng: Random
) -> Labelled | None:
    """The service and the turns, or nothing when no argument at all is supported."""
    readings = [_read(tool, exchange.user, exchange.arguments) for exchange in exchanges]
    removed = [name for reading in readings for name in reading.unsupported]
    service = build_service(tool, siblings, removed, rng)
    values: dict[str, list[str]] = {}
    turns = []
    for exchange, reading in zip(exchanges, readings, strict=True):
        if exchange.system:
            turns.append(Turn(Speaker.SYSTEM, exchange.system))
        extents = {name: found for name, found in reading.extents.items() if name not in removed}
        values |= {name: [e.of(exchange.user) for e in found] for name, found in extents.items()}
        values |= {name: found for name, found in reading.members.items() if name not in removed}
        spans = [Span(name, e.start, e.end) for name, found in extents.items() for e in found]
        frame = Frame(service.service_name, spans, state=State(tool.name, [], dict(values)))
        turns.append(Turn(Speaker.USER, exchange.user, [frame]))
    return Labelled(service, turns) if values or not removed else None


def _read(tool: Tool, text: str, arguments: Mapping[str, Any]) -> _Reading:
    slots = {slot.name: slot for slot in tool.slots}
    reading = _Reading()
    candidates: dict[str, list[list[Extent]]] = {}
    for name, value in arguments.items():
        if value is None or value in ("", []):
            continue
        slot = slots.get(name)
        items = _items(slot, value) if slot else []
        if slot is None or not items:
            reading.unsupported.append(name)
        elif slot.is_categorical:
            if members := _members(slot, items, text):
                reading.members[name] = members
            else:
                reading.unsupported.append(name)
        elif not _is_placeholder(slot, items[0], text):
            found = [_candidates(slot, item, text) for item in items]
            if all(found):
                candidates[name] = found
            else:
                reading.unsupported.append(name)
    anchors = [found[0].start for item in candidates.values() for found in item if len(found) == 1]
    for name, item in candidates.items():
        reading.extents[name] = sorted({_nearest(found, anchors) for found in item})
    for (name, own), (_, others) in permutations(reading.extents.items(), 2):
        if any(a.overlaps(b) and a.end - a.start >= b.end - b.start for a in own for b in others):
            reading.unsupported.append(name)
    return reading


def _items(slot: Slot, value: Any) -> list[str]:
    if slot.is_list != isinstance(value, list):
        return []
    items = value if slot.is_list else [value]
    scalar = all(isinstance(item, str | int | float) for item in items)
    return list(dict.fromkeys(map(str, items))) if scalar else []


def _members(slot: Slot, items: Sequence[str], text: str) -> list[str]:
    """The members, if the text shows signs of each. Calls often fill in unspoken defaults."""
    by_case = {member.lower(): member for member in slot.possible_values}
    members = [by_case.get(item.lower(), "") for item in items]
    if not all(members):
        return []
    heard = stems(text)
    if slot.possible_values == BOOLEAN:
        subject = stems(slot.name) - stems("include enable use")
        clauses = [clause for clause in re.split(r"[.,;?!]", text) if subject & stems(clause)]
        negated = any(_NEGATION.search(clause) for clause in clauses)
        return members if clauses and negated == (members == ["False"]) else []
    shared = frozenset.intersection(*map(stems, slot.possible_values))
    signs = (find_spelled(m, text) or heard >= (stems(m) - shared or {""}) for m in members)
    return members if all(signs) else []


def _is_placeholder(slot: Slot, value: str, text: str) -> bool:
    """Whether the value only names its kind, as "country" does in "a specific country"."""
    generic = stems(value) <= stems(f"{slot.name} {slot.description.split('e.g')[0]}")
    return generic and any(_VAGUE.search(text[: e.start]) for e in find(value, text))


def _candidates(slot: Slot, value: str, text: str) -> list[Extent]:
    echoes_name = bool(stems(value)) and stems(value) <= stems(slot.name)
    if echoes_name or len(value.split()) > MAX_VALUE_WORDS:
        return []
    found = find_spelled(value, text)
    if any(_VAGUE.search(text[: extent.start]) for extent in found):
        return []
    # A short value that stands twice, such as a number, may mean something else each time.
    return [] if len(found) > 1 and len(value.removesuffix(".0")) < 4 else found


def _nearest(found: Sequence[Extent], anchors: Sequence[int]) -> Extent:
    return min(found, key=lambda e: min((abs(e.start - at) for at in anchors), default=0))


def read_transcript(transcript: str, user: str, system: str) -> list[Exchange]:
    """Split lines such as `user: ...` into exchanges, up to the last turn of the user."""
    parts = re.split(rf"^({user}|{system}): ?", transcript, flags=re.MULTILINE)
    exchanges: list[Exchange] = []
    pending = ""
    for speaker, raw in zip(parts[1::2], parts[2::2], strict=True):
        text = " ".join(raw.split())
        if speaker == system:
            pending = f"{pending} {text}".strip()
        elif exchanges and not pending:
            exchanges[-1].user += f" {text}"
        else:
            exchanges.append(Exchange(pending, text))
            pending = ""
    return exchanges
