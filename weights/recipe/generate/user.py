"""How the user gives values. Each function returns words and sets the state that they imply."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sgd import DONTCARE

from .catalog import MARKER, Source
from .scene import ANY, Scene
from .text import listing, mark, spoken
from .values import Value, draw_value, draw_values, reword
from .variants import Slot

_CARRIED_KINDS = (
    "person", "first_name", "company", "city", "country", "address", "postcode", "email", "phone",
    "username", "date", "time",
)  # fmt: skip


@dataclass(frozen=True)
class Phrase:
    text: str
    stands_alone: bool

    @staticmethod
    def parse(template: str, words: str = "") -> "Phrase":
        return Phrase(template.removeprefix("=").replace("{}", words), template[0] == "=")


def assign(scene: Scene, slot: Slot, values: Sequence[Value]) -> None:
    scene.thread.values[slot] = list(values)
    scene.mentioned.append(slot)


def name(scene: Scene, slot: Slot, values: Sequence[Value], keep: Sequence[Value] = ()) -> str:
    """Say values, which join those to keep as the slot's new content."""
    said = [Value(value.key, _voice(scene, value.words)) for value in values]
    assign(scene, slot, [*keep, *said])
    last = " and " if scene.speech else scene.rng.choice([" and "] * 6 + [", ", " plus ", " & "])
    return listing([scene.marked(slot, value.words) for value in said], last)


def allude(scene: Scene, words: str) -> str:
    """Say a value that does not enter the state."""
    return mark(_voice(scene, words))


def fresh(scene: Scene, slot: Slot, unlike: Sequence[Value] = ()) -> list[Value]:
    """New values for a slot, which if possible no other slot of its service holds either."""
    own = list(unlike) or scene.thread.values.get(slot, [])
    if slot.spec.source in (Source.KIND, Source.VALUES):
        held = [value for values in scene.thread.values.values() for value in values]
        values = draw_values(scene.rng, slot, own + held)
        if not {value.key for value in values} & {value.key for value in own}:
            return values
    return draw_values(scene.rng, slot, own)


def bare(scene: Scene, slot: Slot) -> str:
    """A new value alone, now and then after a slip of the tongue."""
    values = fresh(scene, slot)
    words = name(scene, slot, values)
    if slot.is_single and scene.chance(0.035):
        slip = draw_value(scene.rng, slot, values)
        return scene.draw("self_repair", old=allude(scene, slip.words), v=words)
    return words


def phrase(scene: Scene, slot: Slot, values: Sequence[Value] = ()) -> Phrase:
    """Give the values, or new ones, in words that show which slot is meant."""
    if slot.is_boolean:
        value = (values or fresh(scene, slot))[0]
        assign(scene, slot, [value])
        return Phrase.parse(value.words)
    words = name(scene, slot, values) if values else bare(scene, slot)
    if scene.chance(0.13):
        return Phrase(scene.draw("state_value", noun=scene.noun(slot), v=words), True)
    return Phrase.parse(scene.rng.choice(slot.say), words)


def clause(scene: Scene, slot: Slot, values: Sequence[Value] = ()) -> str:
    """The same as `phrase`, made to stand alone."""
    part = phrase(scene, slot, values)
    return part.text if part.stands_alone else scene.draw("frame_phrase", p=part.text)


def carry_over(scene: Scene, slot: Slot) -> str:
    """Refer to the one value of the slot's kind that came up with other services, if any."""
    kind = slot.spec.kind
    known = [
        values[0]
        for thread in [*scene.others, scene.thread]
        for other, values in (thread.told | thread.values).items()
        if other.spec.kind == kind and values != [ANY]
    ]
    held = [v for t in scene.others for values in t.values.values() for v in values]
    if kind not in _CARRIED_KINDS or len(known) != 1 or known[0] not in held:
        return ""
    assign(scene, slot, known)
    # A second value of this kind in the turn would make "the same" ambiguous.
    scene.mentioned += [s for s in scene.thread.service.slots.values() if s.spec.kind == kind]
    same = scene.draw(f"same_{kind}")
    phrases = [say for say in slot.say if re.search(r"\b(on|at|to|in|for|from|under) \{\}$", say)]
    if phrases and scene.chance(0.6):
        return Phrase.parse(scene.rng.choice(phrases), same).text
    if slot.distinct:
        return scene.draw("carry_over", same=same)
    return scene.draw("carry_over_named", same=same, noun=scene.noun(slot))


def opener(scene: Scene) -> list[str]:
    """Ask for the current intent, with or without values."""
    carried = [carry_over(scene, slot) for slot in scene.unset() if scene.chance(0.65)]
    carried = [words for words in carried if words]
    messages = [message for message in scene.thread.intent.full if _fits(scene, message)]
    if messages and scene.chance(0.55):
        clauses = [_fill(scene, scene.rng.choice(messages))]
        extras = scene.some(scene.unset(), scene.pick({0: 8, 1: 2}))
        return clauses + [clause(scene, slot) for slot in extras] + carried
    slots = scene.some(scene.unset(), scene.pick({0: 22, 1: 28, 2: 28, 3: 15, 4: 7}))
    parts = [phrase(scene, slot) for slot in slots]
    request = scene.rng.choice(scene.thread.intent.open).rstrip(".?!")
    attached = [part.text for part in parts if not part.stands_alone]
    request = " ".join([request, *attached[:2]]) + "".join(f", {text}" for text in attached[2:])
    alone = [part.text for part in parts if part.stands_alone]
    if len(alone) > 1 and scene.chance(0.5):
        alone = [listing(alone)]
    at = 1 if scene.chance(0.2) else 0
    return [*alone[:at], request, *alone[at:], *carried]


def _fits(scene: Scene, message: str) -> bool:
    """Whether a `full` message has a clear meaning in this schema and state."""
    for marker in MARKER.finditer(message):
        slot = scene.thread.service.slots[marker["slot"]]
        if slot in scene.mentioned or (slot.spec.is_list and slot in scene.thread.values):
            return False
        if marker["member"] not in (None, DONTCARE, *slot.members):
            return False
    return True


def _fill(scene: Scene, message: str) -> str:
    def replace(marker: re.Match[str]) -> str:
        slot = scene.thread.service.slots[marker["slot"]]
        earlier = scene.thread.values[slot] if slot in scene.mentioned else []
        keep = earlier if slot.spec.is_list else []
        if member := marker["member"]:
            value = ANY if member == DONTCARE else reword(scene.rng, slot, member)
            assign(scene, slot, [*(other for other in keep if other.key != member), value])
            return str(marker["words"])
        if slot.is_boolean:
            return phrase(scene, slot).text
        if keep:
            value = draw_value(scene.rng, slot, keep)
            return name(scene, slot, [value], [v for v in keep if v.key != value.key])
        return name(scene, slot, earlier) if earlier else bare(scene, slot)

    return MARKER.sub(replace, message)


def _voice(scene: Scene, words: str) -> str:
    return spoken(words) if scene.speech else words
