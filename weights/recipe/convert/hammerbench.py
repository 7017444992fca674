"""HammerBench: phone-assistant dialogues with the cumulative arguments after each turn."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from sgd import Speaker, Turn

from .calls import Exchange, label
from .corpus import MAX_USER_WORDS, Corpus, read_json
from .reserved import is_reserved
from .text import stems
from .tools import Tool, pick_siblings, read_tool

# Files of one family retell the same dialogues, so an opening is kept once in each family.
_FAMILIES = (
    ("Based", "mQmA", "mQsA", "sQmA", "External", "ST_Perfect", "ST_Imperfect", "IS"),
    ("SO_case2",),
)
_RESERVED_APPS = ("FoodDelivery", "ExpressDelivery", "Fitness", "PublicTransit")
_SHIFT = "Oh no, "


@dataclass
class _Variant:
    tool: str
    exchanges: list[Exchange]
    shift: Exchange | None = None
    """A last turn in which the user asks for something that the tool cannot do."""


def convert(source: Path, corpus: Corpus, rng: Random) -> None:
    tools: dict[str, Tool] = {}
    openings: dict[tuple[str, str, str], list[_Variant]] = defaultdict(list)
    for family in _FAMILIES:
        for name in family:
            for row in read_json(source / f"{name}.json"):
                for raw in (*row.get("multiple_tools", ()), *row.get("single_tool", ())):
                    if raw["name"] not in tools:
                        tools[raw["name"]] = _tool(raw)
                variant = _variant(row["messages"])
                if variant.exchanges:
                    openings[family[0], variant.tool, variant.exchanges[0].user].append(variant)
    for variants in openings.values():
        rng.shuffle(variants)
        variant = max(variants, key=lambda v: sum(len(e.arguments) for e in v.exchanges))
        tool = tools.get(variant.tool)
        if tool and tool.group not in _RESERVED_APPS:
            pool = [other for other in tools.values() if other.group == tool.group]
            _add(corpus, variant, tool, pool, rng)


def _add(corpus: Corpus, variant: _Variant, tool: Tool, pool: list[Tool], rng: Random) -> None:
    text = " ".join(exchange.user for exchange in variant.exchanges)
    said = [name for exchange in variant.exchanges for name in exchange.arguments]
    labelled = label(tool, pick_siblings(tool, pool, text, said, rng), variant.exchanges, rng)
    if labelled is None:
        return
    service, shift = labelled.service, variant.shift
    subject = stems(" ".join([tool.group, *(f"{i.name} {i.description}" for i in service.intents)]))
    if shift and not subject & stems(shift.user) and not is_reserved(shift.user):
        labelled.turns += [Turn(Speaker.SYSTEM, shift.system), Turn(Speaker.USER, shift.user)]
    corpus.add([service], labelled.turns)


def _tool(raw: Any) -> Tool:
    _, app, name = raw["name"].split(".")
    schema = raw["parameters"]
    return read_tool(name, raw["description"], schema["properties"], schema["required"], app)


def _variant(messages: list[Any]) -> _Variant:
    """The exchanges before the first that leans on an outside text or drops an argument."""
    variant = _Variant("", [])
    known: dict[str, Any] = {}
    for index in range(0, len(messages) - 1, 3):
        system = " ".join(messages[index - 1]["content"].split()) if index else ""
        user, call = " ".join(messages[index]["content"].split()), messages[index + 1]["content"]
        if "EK>" in user or "EK:" in user or len(user.split()) > MAX_USER_WORDS:
            break
        if not isinstance(call, dict):
            if user.startswith(_SHIFT):
                variant.shift = Exchange(system, user.removeprefix(_SHIFT))
            break
        arguments = call["arguments"]
        if not known.keys() <= arguments.keys():
            break
        changed = {name: value for name, value in arguments.items() if known.get(name) != value}
        variant.tool, known = call["name"], arguments
        variant.exchanges.append(Exchange(system, user, changed))
    return variant
