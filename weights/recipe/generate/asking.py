"""Exchanges in which the system asks for values."""

import re
from collections.abc import Sequence

from sgd import Act

from . import moves, system, user
from .catalog import Source
from .scene import ANY, Line, Scene
from .text import lead_into, listing
from .values import Value, draw_value, reword
from .variants import Slot

_POLITE_QUESTION = re.compile(r"\b(want|like|shall|should (i|we))\b", re.IGNORECASE)


def ask_for_values(scene: Scene) -> None:
    unset = scene.unset()
    required = [slot for slot in unset if slot.name in scene.thread.intent.required]
    slots = scene.some(required if required and scene.chance(0.6) else unset, 1)
    if scene.chance(0.25):
        slots += scene.some([slot for slot in unset if slot not in slots], 1)
    question = system.request(scene, slots)
    scene.reaction = scene.reaction or scene.maybe(0.3, "system_ack")
    system.speak(scene, question)
    if scene.chance(0.09):
        interrupt(scene)
        question = system.request(scene, slots)
        system.speak(scene, question)
    if len(slots) == 1:
        answer = [_answer_one(scene, slots[0], question)]
    else:
        answer = _answer_two(scene, slots)
    scene.mentioned += slots
    scene.add_user_turn(*answer, moves.aside(scene, 0.3), scene.maybe(0.05, "chatter"))


def interrupt(scene: Scene) -> None:
    """A user turn that leaves the system's question open and changes nothing."""
    if scene.chance(0.5):
        scene.add_user_turn(scene.draw("small_talk"), threads=[])
        scene.reaction = scene.draw("system_small_talk")
    else:
        scene.add_user_turn(scene.draw("stall"))
        scene.reaction = scene.draw("system_wait")


def choosable(scene: Scene) -> list[Slot]:
    """Unset slots for which the system could suggest values."""
    return [slot for slot in scene.unset() if slot.is_single and is_offerable(slot)]


def is_offerable(slot: Slot) -> bool:
    """Whether the system could come up with a value: it cannot guess a name or a phone number."""
    if slot.spec.source is Source.KIND:
        return slot.spec.kind in ("date", "time", "city", "company", "colour", "duration", "money")
    return slot.spec.source is not Source.PATTERN


def ask_to_choose(scene: Scene) -> None:
    slot = scene.rng.choice(choosable(scene))
    first = draw_value(scene.rng, slot)
    options = [first, draw_value(scene.rng, slot, [first])]
    act = scene.rng.choice([Act.REQUEST, Act.OFFER])
    system.speak(scene, system.choice(scene, act, slot, options))
    answer = _choose(scene, slot, options)
    scene.mentioned.append(slot)
    scene.add_user_turn(answer, moves.aside(scene, 0.25))


def _choose(scene: Scene, slot: Slot, options: Sequence[Value]) -> str:
    index = scene.rng.randrange(2)
    chosen = options[index]
    if scene.chance(0.38):
        user.assign(scene, slot, [chosen])
        return scene.draw("pick", v=scene.draw(("first_option", "second_option")[index]))
    if scene.chance(0.07):
        return scene.draw("neither")
    if scene.chance(0.07) and moves.can_waive(scene, slot):
        user.assign(scene, slot, [ANY])
        return scene.draw("either_way")
    other = draw_value(scene.rng, slot, options)
    if scene.chance(0.15) and all(other.key != option.key for option in options):
        return f"{scene.draw('neither')}, {user.clause(scene, slot, [other])}"
    if slot.members and scene.chance(0.4):
        chosen = reword(scene.rng, slot, chosen.key)
    words = user.name(scene, slot, [chosen])
    if scene.chance(0.15):
        return scene.draw("prefer", v=words, old=user.allude(scene, options[1 - index].words))
    return scene.draw("pick", v=words)


def _answer_one(scene: Scene, slot: Slot, question: Line) -> str:
    if scene.chance(0.6) and (words := user.carry_over(scene, slot)):
        return words
    if scene.chance(0.22) and moves.can_waive(scene, slot):
        return moves.waive(scene, slot, in_focus=True)
    if scene.chance(0.1) and moves.can_stray(slot):
        return moves.stray(scene, slot, in_focus=True)
    if scene.chance(0.035) and moves.can_exclude(slot):
        return moves.exclude(scene, slot)
    if scene.chance(0.09):
        return _evade(scene, slot)
    if slot.is_boolean:
        return _answer_boolean(scene, slot, question)
    if slot.is_single and scene.chance(0.05):
        values = user.fresh(scene, slot)
        old = user.allude(scene, draw_value(scene.rng, slot, values).words)
        return scene.draw("prefer", v=user.name(scene, slot, values), old=old)
    if scene.chance(0.58):
        words = user.bare(scene, slot)
        if scene.chance(0.45):
            return words
        is_wish = is_offerable(slot) and scene.chance(0.4)
        return scene.draw("pick" if is_wish else "short_answer", v=words)
    return lead_into(scene.maybe(0.2, "lead_in"), user.phrase(scene, slot).text)


def _evade(scene: Scene, slot: Slot) -> str:
    """Deal with something other than the slot that was asked for."""
    scene.mentioned.append(slot)
    words = moves.volunteer(scene)
    if words and scene.chance(0.7):
        return words
    unsure = scene.draw("unsure")
    return f"{unsure}, {scene.rng.choice(['but ', ''])}{words}" if words else unsure


def _answer_boolean(scene: Scene, slot: Slot, question: Line) -> str:
    value = draw_value(scene.rng, slot)
    user.assign(scene, slot, [value])
    pool = "yes" if value.key == "True" else "no"
    if _POLITE_QUESTION.search(question.text) and scene.chance(0.5):
        pool += "_polite"
    reason = value.words.removeprefix("=")
    short = scene.draw(pool)
    return scene.pick({short: 6, f"{short}, {reason}": 2.5, reason: 1.5})


def _answer_two(scene: Scene, slots: Sequence[Slot]) -> list[str]:
    if all(slot.is_single for slot in slots) and scene.chance(0.4):
        words = [user.bare(scene, slot) for slot in slots]
        if all(slot.distinct and slot.spec.kind for slot in slots) and scene.chance(0.25):
            words.reverse()
        return [listing(words, " and " if scene.speech else scene.rng.choice([", ", " and "]))]
    answered = scene.some(slots, scene.pick({1: 1, 2: 4}))
    clauses = [
        moves.waive(scene, slot)
        if scene.chance(0.12) and moves.can_waive(scene, slot)
        else user.phrase(scene, slot).text
        for slot in answered
    ]
    skipped = [slot for slot in slots if slot not in answered]
    if skipped and scene.chance(0.4):
        clauses.append(scene.draw("unsure_about", noun=scene.noun(skipped[0])))
    return [listing(clauses)] if scene.chance(0.4) else clauses
