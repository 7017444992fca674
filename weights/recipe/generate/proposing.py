"""Exchanges in which the system offers or confirms values, and the user accepts them or not."""

from sgd import Act, Action

from . import asking, moves, system, tasks, user
from .scene import Line, Scene
from .system import Proposal
from .values import reword
from .variants import Slot


def offerable(scene: Scene) -> list[Slot]:
    return [slot for slot in scene.unset() if asking.is_offerable(slot)]


def replaceable(scene: Scene) -> list[Slot]:
    return [slot for slot in scene.settled() if slot.is_single and asking.is_offerable(slot)]


def offer(scene: Scene) -> None:
    slots = scene.some(offerable(scene), scene.pick({1: 5, 2: 4, 3: 1}))
    proposal = {slot: user.fresh(scene, slot) for slot in slots}
    lines = [system.propose(scene, Act.OFFER, "system_offer", proposal)]
    if scene.chance(0.2):
        count = str(scene.rng.randint(2, 12))
        action = Action(Act.INFORM_COUNT, "count", [count])
        lines.insert(0, Line(scene.draw("system_count", v=count), [action]))
    results = [slot for slot in scene.untold() if not slot.settable]
    for slot in scene.some(results, scene.pick({0: 3, 1: 2})):
        lines.append(system.inform(scene, slot, Act.OFFER))
    system.speak(scene, *lines, Line(scene.maybe(0.6, "system_offer_question")))
    _weigh_offer(scene, proposal)


def fail(scene: Scene) -> None:
    """The system cannot do what was asked, and offers another value."""
    slots = scene.some(replaceable(scene), scene.pick({1: 4, 2: 1}))
    proposal = {slot: user.fresh(scene, slot) for slot in slots}
    system.speak(
        scene,
        system.plain(scene, "system_failure", Act.NOTIFY_FAILURE),
        system.propose(scene, Act.OFFER, "system_alternative", proposal),
    )
    _weigh_offer(scene, proposal)


def confirm(scene: Scene) -> None:
    thread = scene.thread
    proposal = {slot: thread.values[slot] for slot in scene.some(scene.settled(), 4)}
    for slot in scene.some(offerable(scene), scene.pick({0: 4, 1: 5, 2: 1})):
        default = thread.service.defaults.get(slot.name)
        proposal[slot] = [reword(scene.rng, slot, default)] if default else user.fresh(scene, slot)
    proposal = {slot: proposal[slot] for slot in scene.some(list(proposal), len(proposal))}
    system.speak(scene, system.propose(scene, Act.CONFIRM, "system_confirm", proposal))
    if scene.chance(0.04):
        asking.interrupt(scene)
        system.speak(scene, system.propose(scene, Act.CONFIRM, "system_confirm", proposal))
    amendable = [slot for slot in proposal if not slot.spec.is_list]
    if amendable and scene.chance(0.38):
        _amend(scene, proposal, scene.rng.choice(amendable), "refuse")
    elif scene.chance(0.15):
        scene.add_user_turn(scene.draw("refuse_flatly"))
        system.speak(scene, Line(scene.draw("system_what_change")))
        scene.add_user_turn(moves.correct(scene) or moves.volunteer(scene) or scene.draw("stall"))
    else:
        thread.finished = True
        _accept(scene, proposal, "agree")


def _weigh_offer(scene: Scene, proposal: Proposal) -> None:
    delayed = False
    for probability in (0.25, 0.06):
        untold = scene.untold()
        if not untold or not scene.chance(probability):
            break
        delayed = True
        question = moves.ask_about(scene, scene.some(untold, scene.pick({1: 3, 2: 1})))
        scene.add_user_turn(f"{scene.maybe(0.35, 'before_deciding')} {question}".strip())
        system.speak(scene, Line(scene.maybe(0.3, "system_offer_question")))
    amendable = [slot for slot in proposal if not slot.spec.is_list]
    if amendable and scene.chance(0.1 if delayed else 0.25):
        _amend(scene, proposal, scene.rng.choice(amendable), "reject")
    elif scene.chance(0.25):
        scene.mentioned += proposal
        scene.add_user_turn(scene.draw("reject_flatly"), moves.aside(scene, 0.15))
    else:
        _accept(scene, proposal, "take_offer" if delayed or scene.chance(0.4) else "accept")


def _accept(scene: Scene, proposal: Proposal, pool: str) -> None:
    for slot, values in proposal.items():
        user.assign(scene, slot, values)
    words = scene.draw(pool)
    slot, values = scene.rng.choice(list(proposal.items()))
    if pool != "agree" and len(proposal) == 1 and slot.is_single and scene.chance(0.2):
        words = scene.draw("accept_named", v=user.name(scene, slot, values))
    if scene.waiting and scene.chance(0.7):
        tasks.switch_service(scene, closing=words)
    elif scene.chance(0.2):
        scene.add_user_turn(words, moves.ask(scene))
    else:
        scene.add_user_turn(words, moves.add_value(scene) if scene.chance(0.15) else "")


def _amend(scene: Scene, proposal: Proposal, slot: Slot, refusal: str) -> None:
    """Change one proposed value. The others enter the state only if the user agrees to them."""
    agrees = len(proposal) > 1 and scene.chance(0.45)
    if agrees:
        scene.thread.values |= proposal
    change = moves.replace(scene, slot, proposal[slot][0], in_focus=len(proposal) == 1)
    scene.mentioned += proposal
    if agrees:
        scene.add_user_turn(scene.draw("agree_but", change=change.rstrip(".?!")))
    else:
        scene.add_user_turn(scene.maybe(0.8, refusal), change, moves.aside(scene, 0.12))
