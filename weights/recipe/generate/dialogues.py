"""Casts the services of each dialogue and picks its exchanges."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

import sgd

from . import asking, proposing, tasks
from .catalog import ServiceSpec
from .scene import Scene, Thread
from .variants import Variant, make_variants

MAX_USER_TURNS = 8
SPEECH_SHARE = 0.12
MULTI_SERVICE_SHARE = 0.25
DISTRACTOR_SHARE = 0.6

Exchange = Callable[[Scene], None]


@dataclass(frozen=True)
class Corpus:
    services: list[sgd.Service]
    dialogues: list[sgd.Dialogue]


def generate(specs: Sequence[ServiceSpec], seed: int, count: int) -> Corpus:
    rng = Random(seed)
    variants = [variant for spec in specs for variant in make_variants(rng, spec)]
    leads = [variants[number % len(variants)] for number in range(count)]
    rng.shuffle(leads)
    dialogues = [
        _dialogue(rng, f"generated_{number:05}", lead, variants)
        for number, lead in enumerate(leads)
    ]
    return Corpus([variant.schema for variant in variants], dialogues)


def _dialogue(rng: Random, name: str, lead: Variant, variants: Sequence[Variant]) -> sgd.Dialogue:
    is_multi = rng.random() < MULTI_SERVICE_SHARE
    company = rng.choice([1, 1, 2]) if is_multi or rng.random() < DISTRACTOR_SHARE else 0
    cast = [lead]
    for _ in range(company):
        cast += _companion(rng, cast, variants, share_kinds=is_multi)
    scene = Scene(
        rng,
        speech=rng.random() < SPEECH_SHARE,
        thread=Thread(lead, tasks.draw_intent(rng, lead)),
        waiting=cast[1:] if is_multi else [],
    )
    length = rng.randint(6 if is_multi else 3, MAX_USER_TURNS - (not is_multi))
    tasks.begin(scene)
    while scene.user_turns < length and not scene.over:
        _next_exchange(scene)(scene)
    user_turns = [at for at, turn in enumerate(scene.turns) if turn.speaker is sgd.Speaker.USER]
    turns = scene.turns[: user_turns[:MAX_USER_TURNS][-1] + 1]
    rng.shuffle(cast)
    return sgd.Dialogue(name, [service.name for service in cast], turns)


def _companion(
    rng: Random, cast: Sequence[Variant], variants: Sequence[Variant], share_kinds: bool
) -> list[Variant]:
    """Another service, if there is one. Shared kinds of slot give values a way to carry over."""
    free = [other for other in variants if all(other.spec is not used.spec for used in cast)]
    if rng.random() < 0.2:
        free = [other for other in free if other.spec.trade == cast[0].spec.trade] or free
    drawn = rng.sample(free, min(len(free), 10 if share_kinds else 1))
    return sorted(drawn, key=lambda other: -len(_kinds(other) & _kinds(cast[-1])))[:1]


def _kinds(service: Variant) -> set[str]:
    return {slot.spec.kind for slot in service.slots.values() if slot.settable and slot.spec.kind}


def _next_exchange(scene: Scene) -> Exchange:
    if scene.thread.finished:
        return tasks.conclude
    unset = scene.unset()
    ready = all(slot.name not in scene.thread.intent.required for slot in unset)
    transactional = scene.thread.intent.transactional
    has_list = any(slot.spec.is_list for slot in scene.settled())
    can_end = ready and scene.user_turns > 1
    eager = bool(scene.waiting) and scene.user_turns > 1
    weights: dict[Exchange, float] = {
        asking.ask_for_values: bool(unset) * (25 if ready else 60),
        asking.ask_to_choose: bool(asking.choosable(scene)) * 9,
        proposing.offer: bool(proposing.offerable(scene)) * 15,
        proposing.fail: bool(proposing.replaceable(scene)) * (6 if ready else 2),
        proposing.confirm: bool(scene.settled()) * ready * (32 if transactional else 8),
        tasks.invite: 18 * ready + 3 + 25 * has_list + 10 * bool(scene.requested),
        tasks.conclude: can_end * (3 if transactional else 16) * (3 if eager else 1),
        tasks.digress: tasks.can_digress(scene) * (22 if eager else 6 if scene.others else 3),
    }
    return scene.pick(weights)
