"""Reads tool descriptions and turns a tool, with a sibling or two, into a service."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from sgd import DONTCARE, Intent, Service, Slot

from .corpus import MAX_SLOTS
from .reserved import is_reserved
from .text import stems, words

BOOLEAN = ["True", "False"]
_SCALARS = ("str", "string", "int", "integer", "float", "number")
_WRITES = re.compile(
    "add|create|book|delete|remove|cancel|update|modify|set|send|submit|share|publish|pay|buy"
)
# Verbs that may be synonyms. Any verb that is not listed counts as a look-up.
_VERB_GROUPS = (
    "delete|remove|cancel|clear|close|stop|unsubscribe|unfollow",
    "add|create|book|set|submit|publish|pay|buy|apply|update|modify|edit|change|adjust|manage",
    "send|share|forward",
)
# Slots that could take each other's values.
_KINDS = (
    "location|city|country|region|area|address|place|destination|origin|state|site|venue",
    "date|time|year|month|day|period|duration|timeframe|deadline|timestamp",
    "name|user|username|person|author|artist|customer|patient|recipient|title|contact",
    "keyword|keywords|query|topic|subject|content|text|message|description|category|type",
    "amount|price|cost|budget|value|quantity|number|count",
    "id|code|identifier|number",
)


@dataclass
class Tool:
    name: str
    description: str
    slots: list[Slot]
    required: list[str]
    group: str = ""
    """The tool's field or app, which names its service."""


def read_tool(
    name: str,
    description: str,
    parameters: Mapping[str, Any],
    required: Sequence[str] = (),
    group: str = "",
) -> Tool:
    """A tool with those of its JSON-schema parameters that a slot can stand for."""
    slots = [slot for key, spec in parameters.items() if (slot := _read_slot(key, spec))]
    return Tool(name, description.strip(), slots, list(required), group)


def _read_slot(name: str, spec: Any) -> Slot | None:
    if not name or not isinstance(spec, dict):
        return None
    description = str(spec.get("description", "")).strip()
    kind = str(spec.get("type", "")).lower()
    if kind in ("bool", "boolean"):
        return Slot(name, description, True, BOOLEAN)
    is_list = kind in ("list", "array", "list(str)")
    item = spec.get("items", {"type": "string"}) if is_list else spec
    if not isinstance(item, dict) or item.get("type") not in _SCALARS:
        return None
    members = list(dict.fromkeys(str(m) for m in item.get("enum", []) if str(m).strip()))
    return Slot(name, description, bool(members), members, is_list)


def pick_siblings(
    tool: Tool, pool: Sequence[Tool], text: str, said: Collection[str], rng: Random
) -> list[Tool]:
    """Up to two tools that `text` does not ask for and whose own slots it leaves unset.

    `said` names every argument that the text gives, to this tool or to another.
    """
    wanted = rng.choice((0, 1, 1, 2, 2))
    chosen: list[Tool] = []
    for other in rng.sample(pool, min(len(pool), 30)):
        if len(chosen) == wanted:
            break
        family = [tool, *chosen]
        if (
            all(other.name != member.name for member in family)
            and sum(len(member.slots) for member in (*family, other)) <= MAX_SLOTS
            and _has_other_purpose(other, tool, text)
            and _leaves_slots_unset(other, tool, text, said)
            and not is_reserved(repr(other))
        ):
            chosen.append(other)
    return chosen


def _has_other_purpose(other: Tool, tool: Tool, text: str) -> bool:
    verb, *subject = words(other.name) or [""]
    group = _verb_group(verb)
    if group != _verb_group("".join(words(tool.name)[:1])) and group is not None:
        return not any(re.fullmatch(group, word) for word in words(text))
    about = stems(" ".join(subject))
    return bool(about) and not about & stems(f"{tool.name} {tool.description} {text}")


def _verb_group(verb: str) -> str | None:
    return next((group for group in _VERB_GROUPS if re.fullmatch(group, verb)), None)


def _leaves_slots_unset(other: Tool, tool: Tool, text: str, said: Collection[str]) -> bool:
    own = [slot.name for slot in tool.slots]
    said_names = " ".join(said)
    mentioned, kinds = stems(f"{said_names} {text}"), _kinds(said_names)
    return not any(
        stems(slot.name) & mentioned or _kinds(slot.name) & kinds
        for slot in other.slots
        if slot.name not in own
    )


def _kinds(name: str) -> frozenset[str]:
    parts = words(name)
    return frozenset(kind for kind in _KINDS if any(re.fullmatch(kind, part) for part in parts))


def build_service(
    tool: Tool, siblings: Sequence[Tool], removed: Collection[str], rng: Random
) -> Service:
    """A service with an intent for each tool. Parameters of one name share a slot."""
    slots: dict[str, Slot] = {}
    intents = []
    for member in (tool, *siblings):
        kept = [slot for slot in member.slots if slot.name not in removed]
        for slot in kept:
            slots.setdefault(slot.name, slot)
        intents.append(
            Intent(
                member.name,
                member.description,
                _WRITES.fullmatch("".join(words(member.name)[:1])) is not None,
                [slot.name for slot in kept if slot.name in member.required],
                {slot.name: DONTCARE for slot in kept if slot.name not in member.required},
            )
        )
    ordered = list(slots.values())
    rng.shuffle(ordered)
    rng.shuffle(intents)
    # A service named after the called tool would give the intent away among its siblings.
    subject = words(tool.group or ("" if siblings else tool.name))
    name = "".join(map(str.capitalize, subject)) or "Assistant"
    return Service(name, " ".join(subject).capitalize(), ordered, intents)
