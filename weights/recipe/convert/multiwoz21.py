"""MultiWOZ 2.1: dialogues between people, each kept for as long as its labels can be traced."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any
from zipfile import ZipFile

from sgd import DONTCARE, Frame, Service, Slot, Span, Speaker, State, Turn

from .corpus import Corpus, open_intent, read_json
from .reserved import is_reserved
from .text import detokenize, find, find_spelled

_DOMAINS = ("hotel", "train", "attraction", "restaurant", "taxi")
# The set labels "a hotel" as a type in some dialogues and not in others.
_DROPPED_SLOT = "hotel-type"
_EMPTY = ("", "not mentioned", "none")
_CUES = {
    "centre": r"cent(er|re|ral)",
    "moderate": r"moderat|mid",
    "cheap": r"cheap|inexpensive|budget",
    "expensive": r"\bexpensive|upscale|high.end",
    "1": r"\b(1|one|just me|myself)\b",
    "swimmingpool": r"swim|pool",
    "concerthall": r"concert",
    "nightclub": r"club",
    "multiple sports": r"sport",
    "hotel-parking": r"parking",
    "hotel-internet": r"wi.?fi|internet",
    DONTCARE: r"matter|prefer|\bany|care|particular|picky|whatever|either|\bno\b|not really",
}
_ACT_SLOTS = {
    "Area": "area",
    "Price": "pricerange",
    "Food": "food",
    "Name": "name",
    "Stars": "stars",
    "Dest": "destination",
    "Depart": "departure",
    "Leave": "leaveat",
    "Arrive": "arriveby",
    "People": "bookpeople",
    "Stay": "bookstay",
    "Time": "booktime",
    "Parking": "parking",
    "Internet": "internet",
}
_REQUESTS = _ACT_SLOTS | {
    "Addr": "address",
    "Phone": "phone",
    "Post": "postcode",
    "Ref": "ref",
    "Fee": "entrancefee",
    "Id": "trainid",
    "Ticket": "price",
    "Time": "duration",
    "Car": "type",
    "Type": "type",
}


class _UntraceableError(Exception):
    """A turn's labels do not follow from its text."""


@dataclass
class _Tracker:
    services: dict[str, Service]
    labels: dict[str, dict[str, str]] = field(default_factory=dict)
    states: dict[str, State] = field(default_factory=dict)
    current: list[str] = field(default_factory=list)

    def step(self, system: str, user: str, acts: Any, metadata: Any) -> Turn:
        labels = {domain: _labels(domain, metadata[domain]) for domain in _DOMAINS}
        named = [act.split("-")[0].lower() for act in acts]
        changed = [d for d in _DOMAINS if labels[d] != self.labels.get(d, {})]
        # The user's acts sometimes name a stray domain.
        credible = [d for d in named if d in self.states or not changed]
        domains = [d for d in _DOMAINS if d in changed or d in credible] or self.current[-1:]
        foreign = any(name not in (*_DOMAINS, "general") for name in named)
        if foreign or not 1 <= len(domains) <= 2 or is_reserved(f"{system} {user}"):
            raise _UntraceableError
        frames = [self._frame(d, labels[d], system, user, acts) for d in domains]
        self.labels, self.current = labels, domains
        return Turn(Speaker.USER, user, frames)

    def _frame(
        self, domain: str, labels: dict[str, str], system: str, user: str, acts: Any
    ) -> Frame:
        service, before = self.services[domain], self.labels.get(domain, {})
        slots = {slot.name: slot for slot in service.slots}
        informed = _act_slots(acts, domain, "Inform", _ACT_SLOTS)
        expected = [*before, *(name for name in informed if name in slots)]
        settable = service.intents[0].optional_slots
        if any(name not in labels for name in expected) or not labels.keys() <= settable.keys():
            raise _UntraceableError
        previous = self.states.get(domain, State())
        values, spans = dict(previous.slot_values), []
        for name, value in labels.items():
            if before.get(name) == value:
                continue
            if value == DONTCARE or slots[name].is_categorical:
                values[name] = [self._member(domain, slots[name], value, system, user)]
            elif found := find_spelled(value, user):
                values[name] = [found[0].of(user)]
                spans.append(Span(name, found[0].start, found[0].end))
            else:
                values[name] = [self._inherited(domain, value, system)]
        booking = (
            previous.active_intent == service.intents[-1].name
            or any("-book" in name for name in values)
            or re.search(r"\b(book|reserve)\b", user, re.IGNORECASE) is not None
        )
        asked = [name for name in _act_slots(acts, domain, "Request", _REQUESTS) if name in slots]
        self.states[domain] = State(service.intents[-1 if booking else 0].name, asked, values)
        return Frame(domain, spans, state=self.states[domain])

    def _member(self, domain: str, slot: Slot, value: str, system: str, user: str) -> str:
        if value == DONTCARE:
            if re.search(_CUES[DONTCARE], user, re.IGNORECASE):
                return value
            raise _UntraceableError
        member = "yes" if value == "free" else value
        cue = _CUES.get(slot.name) or _CUES.get(member) or rf"\b{re.escape(member)}"
        heard = f"{system} {user}"
        said = re.search(cue, heard, re.IGNORECASE) or find_spelled(member, heard)
        carried = "same" in user.lower() and member in self._elsewhere(domain)
        if member in slot.possible_values and (said or carried):
            return member
        raise _UntraceableError

    def _inherited(self, domain: str, value: str, system: str) -> str:
        """A free-form value as the system's last turn or another service's state spells it."""
        if found := find(value, system):
            return found[0].of(system)
        for other in self._elsewhere(domain):
            if other.lower() == value:
                return other
        raise _UntraceableError

    def _elsewhere(self, domain: str) -> list[str]:
        others = [state for name, state in self.states.items() if name != domain]
        return [values[0] for state in others for values in state.slot_values.values()]


def convert(source: Path, corpus: Corpus, rng: Random) -> None:
    schema = read_json(source / "schema.json")
    services = {
        raw["service_name"]: _service(raw) for raw in schema if raw["service_name"] in _DOMAINS
    }
    with ZipFile(source / "val.json.zip") as archive:
        dialogues = json.loads(archive.read("val.json"))
    for dialogue in dialogues.values():
        tracker, system = _Tracker(services), ""
        turns: list[Turn] = []
        for user, reply in zip(dialogue["log"][::2], dialogue["log"][1::2], strict=True):
            text = detokenize(user["text"].split())[0]
            try:
                turn = tracker.step(system, text, user.get("dialog_act", {}), reply["metadata"])
            except _UntraceableError:
                break
            turns += [Turn(Speaker.SYSTEM, system), turn] if turns else [turn]
            system = detokenize(reply["text"].split())[0]
        used = list(dict.fromkeys(frame.service for turn in turns for frame in turn.frames))
        rng.shuffle(used)
        corpus.add([services[name] for name in used], turns)


def _service(raw: Any) -> Service:
    slots = []
    for slot in raw["slots"]:
        members = slot["possible_values"] if slot["is_categorical"] else []
        kept = [member for member in members if member != "free"]
        if slot["name"] != _DROPPED_SLOT:
            slots.append(Slot(slot["name"], slot["description"], bool(kept), kept))
    intents = []
    for intent in raw["intents"]:
        taken = [slot for slot in slots if slot.name in intent["optional_slots"]]
        intents.append(open_intent(intent["name"], intent["description"], taken))
        intents[-1].is_transactional = intent["is_transactional"]
    return Service(raw["service_name"], raw["description"], slots, intents)


def _labels(domain: str, metadata: Any) -> dict[str, str]:
    pairs = [(f"{domain}-{key.lower()}", value) for key, value in metadata["semi"].items()]
    pairs += [
        (f"{domain}-book{k}", value) for k, value in metadata["book"].items() if k != "booked"
    ]
    return {
        name: DONTCARE if re.fullmatch(r"do ?n'?t ?care", value) else value.lower().strip()
        for name, value in pairs
        if value not in _EMPTY and name != _DROPPED_SLOT
    }


def _act_slots(acts: Any, domain: str, act: str, names: dict[str, str]) -> list[str]:
    pairs = acts.get(f"{domain.capitalize()}-{act}", [])
    return list(dict.fromkeys(f"{domain}-{names[key]}" for key, _ in pairs if key in names))
