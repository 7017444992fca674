"""Checks converted data against the rules that the trainer relies on."""

from collections.abc import Sequence
from itertools import pairwise

from sgd import DONTCARE, NO_INTENT, Dialogue, Frame, Service


def check(services: Sequence[Service], dialogues: Sequence[Dialogue]) -> None:
    """Raise `ValueError` at the first broken rule."""
    _require_names([service.service_name for service in services], "schema")
    for service in services:
        _check_service(service)
    by_name = {service.service_name: service for service in services}
    for dialogue in dialogues:
        where = dialogue.dialogue_id
        _require(all(name in by_name for name in dialogue.services), where, "unknown service")
        alternate = all(a.speaker is not b.speaker for a, b in pairwise(dialogue.turns))
        _require(alternate, where, "turns do not alternate")
        heard = ""
        for turn in dialogue.turns:
            heard += f"\n{turn.utterance}"
            _require(len(turn.frames) <= 2, where, "more than two frames")
            for frame in turn.frames:
                _require(frame.service in dialogue.services, where, "unlisted service")
                _check_frame(frame, by_name[frame.service], turn.utterance, heard, where)


def _check_service(service: Service) -> None:
    where = service.service_name
    slots = [slot.name for slot in service.slots]
    intents = [intent.name for intent in service.intents]
    _require_names(slots, where)
    _require_names(intents, where)
    _require(bool(intents) and NO_INTENT not in intents, where, "no usable intent")
    _require(set(_settable(service)) <= set(slots), where, "an intent takes an unknown slot")
    for slot in service.slots:
        _require_names(slot.possible_values, where)
        _require(slot.is_categorical == bool(slot.possible_values), where, "enum without members")


def _check_frame(frame: Frame, service: Service, text: str, heard: str, where: str) -> None:
    slots = {slot.name: slot for slot in service.slots}
    _require(all(action.slot in slots for action in frame.actions), where, "act on unknown slot")
    if frame.state is None:
        return
    intents = [NO_INTENT, *(intent.name for intent in service.intents)]
    _require(frame.state.active_intent in intents, where, "unknown intent")
    for name, values in frame.state.slot_values.items():
        _require(name in _settable(service), where, f"no intent takes {name}")
        slot = slots[name]
        _require(len(values) == 1 or (slot.is_list and bool(values)), where, f"count of {name}")
        for value in values:
            known = value in slot.possible_values if slot.is_categorical else value in heard
            _require(known or value == DONTCARE, where, f"{name} cannot be {value!r}")
    for span in frame.slots:
        said = text[span.start : span.exclusive_end]
        in_state = said in frame.state.slot_values.get(span.slot, [])
        _require(in_state and bool(said) and said == said.strip(), where, f"span of {span.slot}")
        _require(not slots[span.slot].is_categorical, where, f"span of the enum {span.slot}")


def _settable(service: Service) -> list[str]:
    return [name for i in service.intents for name in (*i.required_slots, *i.optional_slots)]


def _require_names(names: Sequence[str], where: str) -> None:
    _require(all(names) and len(set(names)) == len(names), where, "empty or repeated name")


def _require(condition: bool, where: str, problem: str) -> None:
    if not condition:
        raise ValueError(f"{where}: {problem}")
