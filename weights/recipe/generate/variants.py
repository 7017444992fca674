"""Turns a service file's entry into a schema, with drawn descriptions and slot types."""

from dataclasses import dataclass
from random import Random

import sgd

from .catalog import MAX_ENUM_NUMBERS, ServiceSpec, SlotSpec, Source
from .text import humanise

_BOOLEAN_SPELLINGS = [("True", "False"), ("True", "False"), ("true", "false"), ("yes", "no")]
_ALIKE_KINDS = {"first_name": "person", "country": "city", "year": "number", "username": "person"}


@dataclass(frozen=True, eq=False)
class Slot:
    spec: SlotSpec
    members: dict[str, str]
    """The schema's spelling of each of the file's members. Empty for a free-form slot."""
    nouns: list[str]
    say: list[str]
    """Nouns and phrases, less those that would fit another slot just as well."""
    settable: bool
    distinct: bool
    """Whether a value alone shows that this slot is meant."""

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def is_boolean(self) -> bool:
        return self.spec.source is Source.BOOLEAN

    @property
    def is_single(self) -> bool:
        """Whether the slot holds one value that can be named: neither a list nor a boolean."""
        return not self.is_boolean and not self.spec.is_list


@dataclass(frozen=True, eq=False)
class Variant:
    spec: ServiceSpec
    slots: dict[str, Slot]
    defaults: dict[str, str]
    """The file's member that an optional slot falls back on."""
    schema: sgd.Service

    @property
    def name(self) -> str:
        return self.schema.service_name


def make_variants(rng: Random, spec: ServiceSpec) -> list[Variant]:
    """The service as written, and a second one with some slots retyped."""
    return [_variant(rng, spec, second=False), _variant(rng, spec, second=True)]


def _variant(rng: Random, spec: ServiceSpec, second: bool) -> Variant:
    booleans = rng.choice(_BOOLEAN_SPELLINGS)
    slots = {
        name: _slot(slot, spec, _members(slot, booleans, retype=second and rng.random() < 0.35))
        for name, slot in spec.slots.items()
    }
    defaults = {
        name: rng.choice(list(slot.members))
        for name, slot in slots.items()
        if slot.members and not slot.spec.is_list and rng.random() < 0.35
    }
    terseness = rng.choice([0.0, 0.0, 0.3, 0.9]) if second else 0.0

    def describe(about: list[str], terse: str) -> str:
        return rng.choice(["", terse]) if rng.random() < terseness else rng.choice(about)

    def default(name: str) -> str:
        return slots[name].members[defaults[name]] if name in defaults else sgd.DONTCARE

    schema = sgd.Service(
        service_name=spec.name + ("_2" if second else ""),
        description=describe(spec.about, humanise(spec.name)),
        slots=[
            sgd.Slot(
                name=slot.name,
                description=describe(slot.spec.about, slot.nouns[0]),
                is_categorical=bool(slot.members),
                possible_values=list(slot.members.values()),
                is_list=slot.spec.is_list,
            )
            for slot in slots.values()
        ],
        intents=[
            sgd.Intent(
                name=intent.name,
                description=describe(intent.about, humanise(intent.name)),
                is_transactional=intent.transactional,
                required_slots=intent.required,
                optional_slots={name: default(name) for name in intent.optional},
                result_slots=intent.results,
            )
            for intent in spec.intents
        ],
    )
    return Variant(spec, slots, defaults, schema)


def _members(slot: SlotSpec, booleans: tuple[str, str], retype: bool) -> dict[str, str]:
    names: list[str] = []
    match slot.source:
        case Source.BOOLEAN:
            return dict(zip(slot.members, booleans, strict=True))
        case Source.ENUM:
            ways = [way for member_ways in slot.members.values() for way in member_ways]
            if not retype or any(len(way.split()) > 3 for way in ways):
                names = list(slot.members)
        case Source.NUMBER if len(slot.numbers) <= MAX_ENUM_NUMBERS:
            if not retype and not slot.units:
                names = [str(number) for number in slot.numbers]
        case Source.VALUES if retype and len(slot.values) <= MAX_ENUM_NUMBERS:
            if all(len(value.split()) <= 3 for value in slot.values):
                names = slot.values
    return {name: name for name in names}


def _slot(slot: SlotSpec, service: ServiceSpec, members: dict[str, str]) -> Slot:
    others = [other for other in service.slots.values() if other is not slot]
    rivals = [other for other in others if service.is_settable(other.name) and _alike(slot, other)]
    nouns = [noun for noun in slot.nouns if all(noun not in other.nouns for other in others)]
    say = [phrase for phrase in slot.say if all(phrase not in other.say for other in rivals)]
    nouns = nouns or [humanise(slot.name)]
    return Slot(
        spec=slot,
        members=members,
        nouns=nouns,
        say=say or [f"=the {nouns[0]} is {{}}"],
        settable=service.is_settable(slot.name),
        distinct=not rivals and slot.source is not Source.BOOLEAN,
    )


def _alike(first: SlotSpec, second: SlotSpec) -> bool:
    return not _signs(first).isdisjoint(_signs(second))


def _signs(slot: SlotSpec) -> set[str]:
    """What a reader can tell about a value of this slot."""
    match slot.source:
        case Source.KIND:
            return {_ALIKE_KINDS.get(slot.kind, slot.kind)}
        case Source.NUMBER:
            return set(slot.units) or {"number"}
        case Source.PATTERN:
            return {"code"}
        case _:
            return set(slot.values).union(*slot.members.values())
