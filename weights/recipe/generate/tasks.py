"""Exchanges that start, switch and end tasks."""

import re
from random import Random

from sgd import Act, Action

from . import moves, system, user
from .catalog import IntentSpec
from .scene import Line, Scene, Thread
from .text import decapitalise, humanise, lead_into
from .variants import Variant

_GREETING = re.compile(r"(hi|hiya|hello|hey|(good )?(morning|afternoon|evening))\b", re.IGNORECASE)


def draw_intent(rng: Random, service: Variant, previous: Thread | None = None) -> IntentSpec:
    """Favour intents with many slots, and those that values could carry over to."""
    kinds = [slot.spec.kind for slot in previous.values if slot.spec.kind] if previous else []
    weights = [
        1 + sum(10 if service.spec.slots[name].kind in kinds else 1 for name in intent.inputs)
        for intent in service.spec.intents
    ]
    return rng.choices(service.spec.intents, weights)[0]


def begin(scene: Scene) -> None:
    if scene.chance(0.1):
        system.speak(scene, Line(scene.draw("system_welcome")))
    elif scene.chance(0.04):
        scene.add_user_turn(scene.draw(scene.rng.choice(["hello", "small_talk"])), threads=[])
        system.speak(scene, Line(scene.draw("system_welcome")))
    clauses = user.opener(scene)
    if scene.chance(0.14):
        clauses.insert(scene.rng.choice([0, len(clauses)]), scene.draw("chatter"))
    if scene.chance(0.16):
        extras = {moves.ask: 6, moves.waive_any: 7, moves.stray_any: 2, moves.exclude_any: 1}
        clauses.append(scene.pick(extras)(scene))
    greeting = "" if _GREETING.match(clauses[0]) else scene.maybe(0.25, "hello")
    scene.add_user_turn(greeting, *clauses, scene.maybe(0.05, "sign_off"))


def invite(scene: Scene) -> None:
    """The system leaves the floor to the user, who adds or changes something."""
    if scene.requested:
        system.speak(scene)
    elif scene.chance(0.5):
        system.speak(scene, system.plain(scene, "system_invite", Act.REQ_MORE))
    elif scene.untold() and scene.chance(0.6):
        system.speak(scene, system.inform(scene, scene.rng.choice(scene.untold())))
    else:
        system.speak(scene, Line(scene.draw("system_noted")))
    if words := moves.volunteer(scene):
        scene.add_user_turn(words, moves.aside(scene, 0.25), scene.maybe(0.06, "chatter"))
    else:
        scene.thread.finished = True
        scene.add_user_turn(scene.draw("thanks"))


def conclude(scene: Scene) -> None:
    """The system reports the outcome, and the user moves on, has second thoughts or leaves."""
    thread = scene.thread
    lines = []
    if thread.active:
        if thread.intent.transactional:
            lines.append(system.plain(scene, "system_success", Act.NOTIFY_SUCCESS))
        if not lines or scene.chance(0.4):
            lines += [system.inform(scene, slot) for slot in scene.some(scene.untold(), 1)]
    if thread.active and _other_intents(scene) and scene.chance(0.3):
        _offer_intent(scene, lines)
        return
    asks_more = not lines or scene.chance(0.5)
    if asks_more:
        lines.append(system.plain(scene, "system_more", Act.REQ_MORE))
    system.speak(scene, *lines)
    if scene.waiting:
        switch_service(scene)
    elif scene.others and scene.chance(0.5):
        switch_back(scene)
    elif _other_intents(scene) and scene.chance(0.5):
        switch_intent(scene)
    elif thread.active and scene.chance(0.6) and (words := moves.volunteer(scene)):
        thread.finished = False
        scene.add_user_turn(words, moves.aside(scene, 0.2))
    else:
        thread.active = not asks_more
        scene.add_user_turn(scene.draw("nothing_more" if asks_more else "thanks"))
        scene.over = asks_more or scene.chance(0.6)
        if not scene.over:
            system.speak(scene, system.plain(scene, "system_more", Act.REQ_MORE))
            thread.active = False
            scene.add_user_turn(scene.draw("nothing_more"))
            scene.over = True


def digress(scene: Scene) -> None:
    """The user turns to another task before this one is done."""
    unset = scene.some(scene.unset(), 1)
    system.speak(scene, system.request(scene, unset) if unset else Line(scene.draw("system_noted")))
    if scene.waiting:
        switch_service(scene, lead="digress")
    elif scene.others:
        switch_back(scene)
    else:
        switch_intent(scene, lead="digress")


def can_digress(scene: Scene) -> bool:
    return bool(scene.waiting or scene.others or _other_intents(scene))


def switch_intent(scene: Scene, lead: str = "next_task") -> None:
    _start(scene.thread, scene.rng.choice(_other_intents(scene)))
    scene.add_user_turn(*_led(scene, lead, user.opener(scene)))


def switch_service(scene: Scene, closing: str = "", lead: str = "next_task") -> None:
    """Open the next service. Words that close the current one give it a frame too."""
    left = scene.thread
    service = scene.waiting.pop(0)
    scene.others.append(left)
    scene.thread = Thread(service, draw_intent(scene.rng, service, left))
    threads = [left, scene.thread] if closing else [scene.thread]
    scene.add_user_turn(closing, *_led(scene, lead, user.opener(scene)), threads=threads)


def switch_back(scene: Scene) -> None:
    thread = scene.others.pop(scene.rng.randrange(len(scene.others)))
    scene.others.append(scene.thread)
    scene.thread = thread
    if thread.active and scene.chance(0.75) and (words := moves.volunteer(scene)):
        thread.finished = False
        topic = humanise(thread.service.spec.name)
        scene.add_user_turn(scene.draw("back_to", topic=topic), words)
    else:
        _start(thread, scene.rng.choice(_other_intents(scene) or [thread.intent]))
        scene.add_user_turn(*_led(scene, "next_task", user.opener(scene)))


def _offer_intent(scene: Scene, lines: list[Line]) -> None:
    intent = scene.rng.choice(_other_intents(scene))
    task = decapitalise(scene.rng.choice(intent.about).rstrip(".")) or humanise(intent.name)
    action = Action(Act.OFFER_INTENT, "intent", [intent.name])
    system.speak(scene, *lines, Line(scene.draw("system_offer_intent", task=task), [action]))
    if scene.chance(0.6):
        _start(scene.thread, intent)
        details = moves.add_value(scene) if scene.chance(0.5) else ""
        scene.add_user_turn(scene.draw("yes_polite"), details)
        return
    scene.thread.active = False
    scene.thread.finished = True
    if scene.waiting:
        switch_service(scene, closing=scene.draw("decline_intent"))
    else:
        scene.add_user_turn(scene.draw("decline_intent"))


def _other_intents(scene: Scene) -> list[IntentSpec]:
    thread = scene.thread
    return [intent for intent in thread.service.spec.intents if intent is not thread.intent]


def _start(thread: Thread, intent: IntentSpec) -> None:
    thread.intent, thread.active, thread.finished = intent, True, False


def _led(scene: Scene, pool: str, clauses: list[str]) -> list[str]:
    """Perhaps put words of transition before a request."""
    if _GREETING.match(clauses[0]):
        return clauses
    return [lead_into(scene.maybe(0.65, pool), clauses[0]), *clauses[1:]]
