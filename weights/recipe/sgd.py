"""Services and dialogues in the SGD format, and the folders that hold them."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path

DONTCARE = "dontcare"
NO_INTENT = "NONE"
DIALOGUES_PER_FILE = 500


class Speaker(StrEnum):
    USER = "USER"
    SYSTEM = "SYSTEM"


class Act(StrEnum):
    """What the system does in a turn."""

    REQUEST = "REQUEST"
    CONFIRM = "CONFIRM"
    OFFER = "OFFER"
    INFORM = "INFORM"
    OFFER_INTENT = "OFFER_INTENT"
    INFORM_COUNT = "INFORM_COUNT"
    NOTIFY_SUCCESS = "NOTIFY_SUCCESS"
    NOTIFY_FAILURE = "NOTIFY_FAILURE"
    REQ_MORE = "REQ_MORE"
    GOODBYE = "GOODBYE"


@dataclass
class Slot:
    name: str
    description: str = ""
    is_categorical: bool = False
    possible_values: list[str] = field(default_factory=list)
    is_list: bool = False


@dataclass
class Intent:
    name: str
    description: str = ""
    is_transactional: bool = False
    required_slots: list[str] = field(default_factory=list)
    optional_slots: dict[str, str] = field(default_factory=dict)
    result_slots: list[str] = field(default_factory=list)


@dataclass
class Service:
    service_name: str
    description: str = ""
    slots: list[Slot] = field(default_factory=list)
    intents: list[Intent] = field(default_factory=list)


@dataclass
class Span:
    """Where a free-form value lies in an utterance, in code points."""

    slot: str
    start: int
    exclusive_end: int


@dataclass
class Action:
    act: Act
    slot: str = ""
    values: list[str] = field(default_factory=list)


@dataclass
class State:
    active_intent: str = NO_INTENT
    requested_slots: list[str] = field(default_factory=list)
    slot_values: dict[str, list[str]] = field(default_factory=dict)


@dataclass
class Frame:
    """One service's part of a turn: a user's frame has a state, the system's has actions."""

    service: str
    slots: list[Span] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    state: State | None = None


@dataclass
class Turn:
    speaker: Speaker
    utterance: str
    frames: list[Frame] = field(default_factory=list)


@dataclass
class Dialogue:
    dialogue_id: str
    services: list[str]
    turns: list[Turn]


def write_folder(folder: Path, services: Sequence[Service], dialogues: Sequence[Dialogue]) -> None:
    """Write `schema.json` and `dialogues_001.json`, ..., replacing those already there."""
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.glob("dialogues_*.json"):
        stale.unlink()
    _write(folder / "schema.json", services)
    for number, start in enumerate(range(0, len(dialogues), DIALOGUES_PER_FILE), 1):
        batch = dialogues[start : start + DIALOGUES_PER_FILE]
        _write(folder / f"dialogues_{number:03}.json", batch)


def _write(path: Path, items: Sequence[Service] | Sequence[Dialogue]) -> None:
    records = [asdict(item, dict_factory=_present_fields) for item in items]
    text = json.dumps(records, ensure_ascii=False, separators=(",", ":"))
    path.write_text(text + "\n", encoding="utf-8")


def _present_fields(fields: list[tuple[str, object]]) -> dict[str, object]:
    return {name: value for name, value in fields if value is not None}
