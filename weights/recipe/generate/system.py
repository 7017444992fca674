"""What the system says."""

from collections.abc import Sequence

from sgd import Act, Action

from .scene import ANY, Line, Scene, label
from .text import listing, second_person
from .values import Value, draw_values
from .variants import Slot

Proposal = dict[Slot, list[Value]]


def speak(scene: Scene, *lines: Line) -> None:
    """Add a system turn, which first reacts to the user and answers their questions."""
    answers = [inform(scene, slot) for slot in scene.requested]
    reaction = Line(scene.reaction)
    scene.requested, scene.reaction = [], ""
    scene.add_system_turn([reaction, *answers, *lines])


def plain(scene: Scene, pool: str, act: Act) -> Line:
    return Line(scene.draw(pool), [Action(act)])


def request(scene: Scene, slots: Sequence[Slot]) -> Line:
    actions = [Action(Act.REQUEST, slot.name) for slot in slots]
    if not any(slot.is_boolean for slot in slots) and scene.chance(0.2 * len(slots) ** 1.5):
        nouns = listing([scene.noun(slot) for slot in slots])
        return Line(scene.draw("system_ask", noun=nouns), actions)
    return Line(" ".join(scene.rng.choice(slot.spec.ask) for slot in slots), actions)


def choice(scene: Scene, act: Act, slot: Slot, options: Sequence[Value]) -> Line:
    """Ask the user to pick one of two values."""
    first, second = (scene.marked(slot, option.words) for option in options)
    if act is Act.REQUEST and scene.chance(0.6):
        question = scene.rng.choice(slot.spec.ask)
        tail = scene.draw("system_suggest", a=first, b=second)
        words = f"{question} {tail[0].upper()}{tail[1:]}"
    else:
        pool = "system_either" if act is Act.REQUEST else "system_offer_two"
        words = scene.draw(pool, a=first, b=second, noun=scene.noun(slot))
    return Line(words, [_action(act, slot, options)])


def propose(scene: Scene, act: Act, pool: str, proposal: Proposal) -> Line:
    """Offer or confirm values."""
    phrased = scene.chance(0.55)
    parts = [_detail(scene, slot, values, phrased) for slot, values in proposal.items()]
    details = listing(parts, scene.rng.choice([", ", " and "]))
    actions = [_action(act, slot, values) for slot, values in proposal.items()]
    return Line(scene.draw(pool, details=details), actions)


def inform(scene: Scene, slot: Slot, act: Act = Act.INFORM) -> Line:
    thread = scene.thread
    values = thread.values.get(slot, [ANY])
    if values == [ANY]:
        values = thread.told.setdefault(slot, draw_values(scene.rng, slot))
    if slot.is_boolean:
        words = second_person(values[0].words.removeprefix("="))
    elif slot.spec.tell and scene.chance(0.85):
        words = scene.rng.choice(slot.spec.tell).replace("{}", _words(scene, slot, values))
    else:
        words = scene.draw("system_tell", noun=scene.noun(slot), v=_words(scene, slot, values))
    return Line(words, [_action(act, slot, values)])


def _detail(scene: Scene, slot: Slot, values: Sequence[Value], phrased: bool) -> str:
    if slot.is_boolean:
        phrases = [way for way in slot.spec.members[values[0].key] if way[0] != "="]
        if phrases and (phrased or scene.chance(0.5)):
            return second_person(scene.rng.choice(phrases))
        return f"{scene.noun(slot)}: {'yes' if values[0].key == 'True' else 'no'}"
    words = _words(scene, slot, values)
    phrases = [phrase for phrase in slot.say if phrase[0] != "="]
    if phrases and phrased:
        return second_person(scene.rng.choice(phrases)).replace("{}", words)
    return scene.draw("system_detail", noun=scene.noun(slot), v=words)


def _words(scene: Scene, slot: Slot, values: Sequence[Value]) -> str:
    return listing([scene.marked(slot, value.words) for value in values])


def _action(act: Act, slot: Slot, values: Sequence[Value]) -> Action:
    return Action(act, slot.name, [label(slot, value) for value in values])
