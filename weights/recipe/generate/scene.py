"""A dialogue in the making: the state of each service, and the turns so far."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import TypeVar

import sgd

from . import text
from .catalog import IntentSpec
from .grammar import draw
from .values import Value
from .variants import Slot, Variant

T = TypeVar("T")
ANY = Value(sgd.DONTCARE, sgd.DONTCARE)


def label(slot: Slot, value: Value) -> str:
    """What the state holds for a value."""
    return slot.members[value.key] if slot.members and value != ANY else value.words


@dataclass
class Thread:
    """What has been settled with one service."""

    service: Variant
    intent: IntentSpec
    active: bool = True
    finished: bool = False
    values: dict[Slot, list[Value]] = field(default_factory=dict)
    told: dict[Slot, list[Value]] = field(default_factory=dict)
    """Results that the system has given."""

    def slots(self, names: Sequence[str]) -> list[Slot]:
        return [self.service.slots[name] for name in names]

    def state(self, requested: Sequence[Slot]) -> sgd.State:
        return sgd.State(
            self.intent.name if self.active else sgd.NO_INTENT,
            [slot.name for slot in requested],
            {slot.name: [label(slot, v) for v in values] for slot, values in self.values.items()},
        )


@dataclass
class Line:
    """Part of a system turn."""

    text: str
    actions: list[sgd.Action] = field(default_factory=list)


@dataclass
class Scene:
    rng: Random
    speech: bool
    thread: Thread
    others: list[Thread] = field(default_factory=list)
    """Services that the user has turned away from."""
    waiting: list[Variant] = field(default_factory=list)
    """Services that the user has yet to turn to."""
    turns: list[sgd.Turn] = field(default_factory=list)
    mentioned: list[Slot] = field(default_factory=list)
    """Slots that the coming user turn has dealt with already."""
    requested: list[Slot] = field(default_factory=list)
    """Slots that the user has asked about, until the system answers."""
    reaction: str = ""
    """What the system's next turn starts with."""
    over: bool = False

    @property
    def user_turns(self) -> int:
        return sum(turn.speaker is sgd.Speaker.USER for turn in self.turns)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, weights: Mapping[T, float]) -> T:
        return self.rng.choices(list(weights), list(weights.values()))[0]

    def some(self, items: Sequence[T], most: int) -> list[T]:
        return self.rng.sample(items, min(most, len(items)))

    def draw(self, pool: str, **fields: str) -> str:
        return draw(self.rng, pool, **fields)

    def maybe(self, probability: float, pool: str) -> str:
        return self.draw(pool) if self.chance(probability) else ""

    def noun(self, slot: Slot) -> str:
        return self.rng.choice(slot.nouns)

    def unset(self) -> list[Slot]:
        """The intent's slots that have no value and that this turn has not dealt with."""
        slots = self.thread.slots(self.thread.intent.inputs)
        return [s for s in slots if s not in self.thread.values and s not in self.mentioned]

    def settled(self) -> list[Slot]:
        """The intent's slots that have a definite value and that this turn has not dealt with."""
        slots = self.thread.slots(self.thread.intent.inputs)
        values = self.thread.values
        return [s for s in slots if values.get(s, [ANY]) != [ANY] and s not in self.mentioned]

    def results(self) -> list[Slot]:
        """What the intent finds out, as opposed to what the user gives it."""
        intent = self.thread.intent
        slots = self.thread.slots([name for name in intent.results if name not in intent.inputs])
        return [slot for slot in slots if slot.spec.wh and slot not in self.thread.values]

    def untold(self) -> list[Slot]:
        """Results that have not come up yet."""
        return [s for s in self.results() if s not in self.thread.told and s not in self.requested]

    def marked(self, slot: Slot, words: str) -> str:
        """The words of a value, as a span if the slot is free-form."""
        if slot.members:
            return text.mark(words)
        return text.mark(words, self.thread.service.name, slot.name)

    def add_user_turn(self, *clauses: str, threads: Sequence[Thread] | None = None) -> None:
        """Record the clauses with the state of the threads: by default, of the current one."""
        join = text.transcribed if self.speech else text.typed
        rendered = text.render(join(self.rng, clauses))
        frames = [
            sgd.Frame(
                thread.service.name,
                rendered.spans.get(thread.service.name, []),
                state=thread.state(self.requested if thread is self.thread else []),
            )
            for thread in ([self.thread] if threads is None else threads)
        ]
        self.turns.append(sgd.Turn(sgd.Speaker.USER, rendered.utterance, frames))
        self.mentioned = []

    def add_system_turn(self, lines: Sequence[Line]) -> None:
        rendered = text.render(text.sentences([line.text for line in lines]))
        actions = [action for line in lines for action in line.actions]
        name = self.thread.service.name
        frames = [sgd.Frame(name, rendered.spans.get(name, []), actions)] if actions else []
        self.turns.append(sgd.Turn(sgd.Speaker.SYSTEM, rendered.utterance, frames))
