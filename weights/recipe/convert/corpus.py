"""Collects one set's services and dialogues, under the limits that hold for every set."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from sgd import DONTCARE, Dialogue, Frame, Intent, Service, Slot, Span, Speaker, State, Turn

from .reserved import is_reserved

MAX_SERVICES = 9000
MAX_SLOTS = 20
MAX_USER_WORDS = 90


class Corpus:
    def __init__(self, name: str) -> None:
        self.name = name
        self.services: list[Service] = []
        self.dialogues: list[Dialogue] = []
        self._names: dict[str, str] = {}
        self._versions: Counter[str] = Counter()
        self._seen: set[str] = set()

    def add(self, services: Sequence[Service], turns: Sequence[Turn]) -> None:
        """Keep a dialogue unless it is a repeat, is over a limit or touches a reserved domain.

        Different services of one name are numbered as in SGD: `Name_1`, `Name_2`.
        """
        keys = [repr(service) for service in services]
        fresh = [s for s, key in zip(services, keys, strict=True) if key not in self._names]
        identity = repr(turns)
        if (
            identity in self._seen
            or len(self.services) + len(fresh) > MAX_SERVICES
            or not all(map(_is_usable_service, fresh))
            or not all(map(_is_usable_turn, turns))
            or not any(turn.speaker is Speaker.USER for turn in turns)
        ):
            return
        self._seen.add(identity)
        for service in fresh:
            self._versions[service.service_name] += 1
            name = f"{service.service_name}_{self._versions[service.service_name]}"
            self._names[repr(service)] = name
            self.services.append(replace(service, service_name=name))
        names = {s.service_name: self._names[key] for s, key in zip(services, keys, strict=True)}
        renamed = [
            replace(turn, frames=[replace(f, service=names[f.service]) for f in turn.frames])
            for turn in turns
        ]
        dialogue_id = f"{self.name}_{len(self.dialogues):05}"
        self.dialogues.append(Dialogue(dialogue_id, list(names.values()), renamed))

    def summary(self) -> str:
        turns = [t for d in self.dialogues for t in d.turns if t.speaker is Speaker.USER]
        frames = [frame for turn in turns for frame in turn.frames]
        return (
            f"{self.name}: {len(self.services)} services, {len(self.dialogues)} dialogues, "
            f"{len(frames)} user frames, {sum(len(frame.slots) for frame in frames)} spans, "
            f"{sum(not turn.frames for turn in turns)} user turns without a frame"
        )


def _is_usable_service(service: Service) -> bool:
    texts = [service.service_name, service.description]
    texts += [f"{slot.name} {slot.description}" for slot in service.slots]
    texts += [f"{intent.name} {intent.description}" for intent in service.intents]
    return len(service.slots) <= MAX_SLOTS and not is_reserved(" ".join(texts))


def _is_usable_turn(turn: Turn) -> bool:
    length = len(turn.utterance.split())
    too_long = turn.speaker is Speaker.USER and length > MAX_USER_WORDS
    return length > 0 and not too_long and not is_reserved(turn.utterance)


def open_intent(name: str, description: str, slots: Sequence[Slot] = ()) -> Intent:
    """An intent that takes all of `slots` and requires none."""
    return Intent(name, description, optional_slots={slot.name: DONTCARE for slot in slots})


def user_turn(
    text: str,
    service: Service,
    intent: str,
    spans: Sequence[Span] = (),
    members: Mapping[str, str] | None = None,
) -> Turn:
    """A dialogue's first user turn, whose state is its spans and its enum members."""
    values = {slot: [member] for slot, member in (members or {}).items()}
    for span in spans:
        values.setdefault(span.slot, []).append(text[span.start : span.exclusive_end])
    frame = Frame(service.service_name, list(spans), state=State(intent, slot_values=values))
    return Turn(Speaker.USER, text, [frame])


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def read_json_lines(path: Path) -> list[Any]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]
