"""HWU64: commands to a home assistant, with intents and bracketed entities."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from random import Random

from sgd import Service, Slot, Span

from .corpus import Corpus, open_intent, user_turn
from .hwu64_schema import SCENARIOS, Scenario
from .text import NUMBER_WORDS, find

_ENTITY = re.compile(r"\[(\w+) : ([^\]]+)\]")
_DIRECTIONS = {"from": "origin", "to": "destination"}
_TIME = re.compile(rf"\d|{'|'.join(NUMBER_WORDS)}|ty\b|hour|minute|noon|night|while|now")
_OPPOSITES = {
    "volume_up": r"decrease|lower|down|quiet|soft",
    "volume_down": r"increase|raise|\bup\b|louder",
    "hue_lightup": r"\bdim|lower|down|\boff\b",
    "hue_lightoff": r"(turn|switch) on",
    "wemo_on": r"\boff\b",
}


@dataclass
class _Example:
    intent: str
    text: str
    spans: list[Span]
    """Each names the data set's entity type."""

    def said(self, span: Span) -> str:
        return self.text[span.start : span.exclusive_end].lower()


def convert(source: Path, corpus: Corpus, rng: Random) -> None:
    with (source / "utterances.csv").open(encoding="utf-8", newline="") as lines:
        rows = list(csv.DictReader(lines, delimiter=";"))
    rng.shuffle(rows)
    for key, scenario in SCENARIOS.items():
        examples = [
            _example(row["intent"], row["answer_annotation"], key == "transport")
            for row in rows
            if row["scenario"] == key and row["intent"] in scenario.intents
        ]
        _add_scenario(corpus, scenario, examples)


def _add_scenario(corpus: Corpus, scenario: Scenario, examples: list[_Example]) -> None:
    slots = {label: _slot(wording) for label, wording in scenario.slots.items()}
    uses = Counter((e.intent, span.slot) for e in examples for span in e.spans)
    taken = {
        intent: [label for label in slots if uses[intent, label] >= 3]
        for intent in scenario.intents
    }
    intents = {
        intent: open_intent(*_split(wording), [slots[label] for label in taken[intent]])
        for intent, wording in scenario.intents.items()
    }
    service = Service(*_split(scenario.wording), list(slots.values()), list(intents.values()))
    counts = Counter((span.slot, e.said(span)) for e in examples for span in e.spans)
    common = [pair for pair, count in counts.items() if count >= 2 and pair[0] in slots]
    for example in {example.text: example for example in examples}.values():
        spans = [span for span in example.spans if span.slot in slots]
        labels = [span.slot for span in spans]
        if (
            len(example.text.split()) > 1
            and all(label in taken[example.intent] for label in labels)
            and all(slots[label].is_list or labels.count(label) == 1 for label in labels)
            and len({example.said(span) for span in spans}) == len(spans)
            and not _looks_mislabelled(example, common)
        ):
            named = [Span(slots[s.slot].name, s.start, s.exclusive_end) for s in spans]
            turn = user_turn(example.text, service, intents[example.intent].name, named)
            corpus.add([service], [turn])


def _looks_mislabelled(example: _Example, common: list[tuple[str, str]]) -> bool:
    """Whether a value labelled elsewhere is unlabelled here, or the words oppose a label."""
    if example.intent in _OPPOSITES and re.search(_OPPOSITES[example.intent], example.text):
        return True
    if any(s.slot == "time" and not _TIME.search(example.said(s)) for s in example.spans):
        return True
    return any(
        not any(s.start < extent.end and extent.start < s.exclusive_end for s in example.spans)
        for _, value in common
        for extent in find(value, example.text)
    )


def _example(intent: str, annotated: str, directed: bool) -> _Example:
    parts = _ENTITY.split(" ".join(annotated.split()))
    text, spans = parts[0], []
    for label, value, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        entity = label
        before = re.search(r"\b(from|to) (the )?$", text)
        if directed and label == "place_name" and before:
            entity = _DIRECTIONS[before[1]]
        spans.append(Span(entity, len(text), len(text) + len(value.strip())))
        text += value.strip() + after
    return _Example(intent, text, spans)


def _split(wording: str) -> tuple[str, str]:
    name, description = wording.split(": ", 1)
    return name, description


def _slot(wording: str) -> Slot:
    name, description = _split(wording)
    return Slot(name.removesuffix("[]"), description, is_list=name.endswith("[]"))
