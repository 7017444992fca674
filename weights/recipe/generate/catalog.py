"""Reads and checks the service files. `services/README.md` describes their format."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from sgd import DONTCARE, NO_INTENT

from .grammar import KINDS

MAX_ENUM_NUMBERS = 12
MARKER = re.compile(r"\{(?P<slot>[^{}=]+)(?:=(?P<member>[^{}:]+):(?P<words>[^{}]+))?\}")


class Source(Enum):
    """The key that a slot's values come from."""

    VALUES = "values"
    KIND = "kind"
    PATTERN = "pattern"
    NUMBER = "number"
    ENUM = "enum"
    BOOLEAN = "yes"


@dataclass(frozen=True)
class SlotSpec:
    name: str
    source: Source
    about: list[str]
    nouns: list[str]
    values: list[str]
    kind: str
    patterns: list[str]
    numbers: range
    units: list[str]
    members: dict[str, list[str]]
    """The ways to say each member; a boolean's members are `True` and `False`."""
    outside: list[str]
    is_list: bool
    say: list[str]
    ask: list[str]
    any: list[str]
    wh: list[str]
    tell: list[str]


@dataclass(frozen=True)
class IntentSpec:
    name: str
    about: list[str]
    transactional: bool
    required: list[str]
    optional: list[str]
    results: list[str]
    open: list[str]
    full: list[str]

    @property
    def inputs(self) -> list[str]:
        return self.required + self.optional


@dataclass(frozen=True)
class ServiceSpec:
    name: str
    trade: str
    about: list[str]
    slots: dict[str, SlotSpec]
    intents: list[IntentSpec]

    def is_settable(self, slot: str) -> bool:
        return any(slot in intent.inputs for intent in self.intents)


@dataclass
class Catalog:
    """The sound services, and what is wrong with the others."""

    services: list[ServiceSpec] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


class _Table:
    """A TOML table whose readers note what is wrong instead of raising."""

    def __init__(self, raw: object, place: str, problems: list[str]) -> None:
        self.place = place
        self.problems = problems
        self.unread: dict[str, object] = dict(raw) if isinstance(raw, dict) else {}
        self.expect(isinstance(raw, dict), "must be a table")

    def expect(self, condition: object, cause: str) -> None:
        if not condition:
            self.problems.append(f"{self.place}: {cause}")

    def texts(self, key: str, needed: bool = False) -> list[str]:
        raw = self.unread.pop(key, [])
        items = raw if isinstance(raw, list) else [raw]
        texts = [item.strip() for item in items if isinstance(item, str)]
        self.expect(len(texts) == len(items), f"`{key}` must hold only strings")
        self.expect(key == "about" or all(texts), f"`{key}` holds an empty string")
        self.expect(texts or not needed, f"`{key}` is missing")
        return texts

    def flag(self, key: str) -> bool:
        raw = self.unread.pop(key, False)
        self.expect(isinstance(raw, bool), f"`{key}` must be true or false")
        return raw is True

    def bounds(self, key: str) -> range:
        match self.unread.pop(key, None):
            case [int(low), int(high)] if low < high:
                return range(low, high + 1)
            case other:
                self.expect(other is None, f"`{key}` must be [low, high], with low < high")
                return range(0)

    def child(self, key: str, label: str) -> "_Table":
        return _Table(self.unread.pop(key, {}), f"{self.place}: {label}", self.problems)

    def children(self, key: str) -> dict[str, "_Table"]:
        group = self.child(key, key).unread
        return {
            name: _Table(raw, f"{self.place}: {key} {name}", self.problems)
            for name, raw in group.items()
        }

    def finish(self) -> None:
        self.expect(not self.unread, f"unknown keys {list(self.unread)}")


def load(paths: Sequence[Path]) -> Catalog:
    catalog = Catalog()
    for path in paths:
        try:
            entries = tomllib.loads(path.read_text(encoding="utf-8")).get("service")
        except (OSError, ValueError) as error:
            catalog.problems.append(f"{path}: {error}")
            continue
        if not isinstance(entries, list):
            catalog.problems.append(f"{path}: no [[service]] tables")
            continue
        for number, entry in enumerate(entries, 1):
            table = _Table(entry, f"{path}: service {number}", [])
            service = _read_service(table, path)
            taken = any(other.name == service.name for other in catalog.services)
            table.expect(not taken, "another service has this name")
            catalog.problems += table.problems
            if not table.problems:
                catalog.services.append(service)
    return catalog


def _read_service(table: _Table, path: Path) -> ServiceSpec:
    name = "".join(table.texts("name", needed=True))
    if name:
        table.place = f"{path}: service {name}"
    slots, intents = table.children("slot"), table.children("intent")
    service = ServiceSpec(
        name=name,
        trade=path.stem,
        about=table.texts("about", needed=True),
        slots={key: _read_slot(key, child) for key, child in slots.items()},
        intents=[_read_intent(key, child) for key, child in intents.items()],
    )
    table.expect(intents, "has no intent")
    table.finish()
    for slot in service.slots.values():
        _check_slot_use(slot, service, slots[slot.name])
    for intent in service.intents:
        _check_intent(intent, service, intents[intent.name])
    return service


def _read_slot(name: str, table: _Table) -> SlotSpec:
    sources = [source for source in Source if source.value in table.unread]
    table.expect(len(sources) == 1, f"needs exactly one of {[source.value for source in Source]}")
    source = sources[0] if sources else Source.VALUES
    if source is Source.BOOLEAN:
        members = {"True": table.texts("yes", True), "False": table.texts("no", True)}
    else:
        enum = table.child("enum", "enum")
        members = {member: enum.texts(member, True) for member in list(enum.unread)}
    slot = SlotSpec(
        name=name,
        source=source,
        about=table.texts("about", needed=True),
        nouns=table.texts("noun", needed=True),
        values=list(dict.fromkeys(table.texts("values"))),
        kind="".join(table.texts("kind")),
        patterns=table.texts("pattern", needed=source is Source.PATTERN),
        numbers=table.bounds("number"),
        units=table.texts("units"),
        members=members,
        outside=table.texts("outside"),
        is_list=table.flag("list"),
        say=table.texts("say"),
        ask=table.texts("ask"),
        any=table.texts("any"),
        wh=table.texts("wh"),
        tell=table.texts("tell"),
    )
    table.finish()
    table.expect(source is not Source.KIND or slot.kind in KINDS, f"unknown kind {slot.kind!r}")
    table.expect(source is Source.NUMBER or not slot.units, "`units` needs `number`")
    if source in (Source.VALUES, Source.ENUM):
        table.expect(len(slot.values or slot.members) > 1, "needs two values or more")
        table.expect(DONTCARE not in slot.members, f"{DONTCARE} cannot be a member")
    else:
        table.expect(not slot.is_list, "`list` needs `values` or `enum`")
    for text in slot.say + slot.tell:
        holes = 0 if source is Source.BOOLEAN and "{}" not in text else 1
        sound = text.count("{}") == text.count("{") == holes
        table.expect(sound, f"{text!r} needs exactly one {{}}")
    ways = [way for member_ways in members.values() for way in member_ways]
    for text in slot.ask + slot.any + slot.wh + ways:
        table.expect("{" not in text, f"{text!r} cannot hold a value")
    return slot


def _check_slot_use(slot: SlotSpec, service: ServiceSpec, table: _Table) -> None:
    if service.is_settable(slot.name):
        table.expect(slot.say or slot.source is Source.BOOLEAN, "`say` is missing")
        table.expect(slot.ask, "`ask` is missing")
    else:
        table.expect(slot.wh, "no intent sets it, so it needs `wh`")
        table.expect(slot.tell or slot.source is Source.BOOLEAN, "a result needs `tell`")


def _read_intent(name: str, table: _Table) -> IntentSpec:
    intent = IntentSpec(
        name=name,
        about=table.texts("about", needed=True),
        transactional=table.flag("transactional"),
        required=table.texts("required"),
        optional=table.texts("optional"),
        results=table.texts("results"),
        open=table.texts("open", needed=True),
        full=table.texts("full"),
    )
    table.finish()
    return intent


def _check_intent(intent: IntentSpec, service: ServiceSpec, table: _Table) -> None:
    table.expect(intent.name != NO_INTENT, f"an intent cannot be called {NO_INTENT}")
    table.expect(len(set(intent.inputs)) == len(intent.inputs), "takes a slot twice")
    for name in intent.inputs + intent.results:
        table.expect(name in service.slots, f"unknown slot {name!r}")
    for text in intent.open:
        table.expect("{" not in text, f"opener {text!r} cannot hold a value")
    for text in intent.full:
        table.expect(not re.search("[{}]", MARKER.sub("", text)), f"stray brace in {text!r}")
        for marker in MARKER.finditer(text):
            slot = service.slots.get(marker["slot"])
            if slot is None or not service.is_settable(slot.name):
                table.expect(False, f"{marker[0]} names no slot that an intent sets")
            elif (member := marker["member"]) not in (None, DONTCARE):
                is_number = member.isdecimal() and int(member) in slot.numbers
                known = is_number or member in slot.members or member in slot.values
                table.expect(known, f"{marker[0]} names no member of the slot")
