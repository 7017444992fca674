"""What the user may do unasked. A move returns its words, or nothing if it does not apply."""

from collections.abc import Callable, Sequence

from . import user
from .catalog import Source
from .scene import ANY, Scene
from .text import decapitalise, lead_into, listing
from .values import Value, draw_value, reword
from .variants import Slot

Move = Callable[[Scene], str]
_CONNECTIVES = ("and", "also", "oh", "actually", "plus", "i just", "sorry")
_OPEN_KINDS = ("date", "time", "city", "country", "colour", "company", "duration", "money")


def volunteer(scene: Scene) -> str:
    """Make one move that applies."""
    weights: dict[Move, float] = {
        add_value: 24,
        correct: 16,
        edit_list: 70,
        take_back: 4,
        waive_any: 12,
        ask: 22,
        exclude_any: 2,
        stray_any: 3,
    }
    while weights:
        move = scene.pick(weights)
        if words := move(scene):
            return words
        del weights[move]
    return ""


def aside(scene: Scene, probability: float) -> str:
    """Perhaps a further move, after the main part of a turn."""
    if not scene.chance(probability) or not (words := volunteer(scene)):
        return ""
    if "," in words or words.lower().startswith(_CONNECTIVES) or scene.chance(0.5):
        return words
    return lead_into(scene.draw("also"), words)


def add_value(scene: Scene) -> str:
    values = scene.thread.values
    waived = [slot for slot in values if values[slot] == [ANY] and slot not in scene.mentioned]
    slots = scene.some(scene.unset() + scene.some(waived, 1), scene.pick({1: 3, 2: 1}))
    return listing([user.clause(scene, slot) for slot in slots]) if slots else ""


def correct(scene: Scene) -> str:
    slots = [slot for slot in scene.settled() if not slot.spec.is_list]
    if not slots:
        return ""
    slot = scene.rng.choice(slots)
    words = replace(scene, slot, scene.thread.values[slot][0])
    return lead_into(scene.maybe(0.55, "second_thoughts"), words)


def replace(scene: Scene, slot: Slot, old: Value, in_focus: bool = False) -> str:
    """Give a value in place of another. A slot in focus need not be named."""
    values = user.fresh(scene, slot, [old])
    if slot.is_boolean or scene.chance(0.35):
        words = user.clause(scene, slot, values)
        if "instead" in words or scene.chance(0.65):
            return words
        return f"{words.rstrip('.?!')} {scene.draw('instead')}"
    fields = {"v": user.name(scene, slot, values), "old": user.allude(scene, old.words)}
    if (slot.distinct or in_focus) and scene.chance(0.55):
        return scene.draw("change_unnamed", **fields)
    return scene.draw("change_named", noun=scene.noun(slot), **fields)


def edit_list(scene: Scene) -> str:
    slots = [slot for slot in scene.settled() if slot.spec.is_list]
    if not slots:
        return ""
    slot = scene.rng.choice(slots)
    held = scene.thread.values[slot]
    old = scene.rng.choice(held)
    rest = [value for value in held if value != old]
    keys = [value.key for value in held]
    new = [value for value in user.fresh(scene, slot) if value.key not in keys][:2]
    alias = reword(scene.rng, slot, old.key) if slot.members and scene.chance(0.4) else old
    fields = {"noun": scene.noun(slot), "old": user.allude(scene, alias.words)}
    can_add = float(bool(new))
    pool = scene.pick(
        {
            "list_add": 4 * can_add,
            "list_swap": 2 * can_add,
            "list_reset": can_add,
            "list_remove": 4 if rest else 0.5,
        }
    )
    if pool == "list_remove":
        user.assign(scene, slot, rest)
        if not rest:
            del scene.thread.values[slot]
        return scene.draw(pool, **fields)
    keep = {"list_add": held, "list_swap": rest, "list_reset": []}[pool]
    return scene.draw(pool, v=user.name(scene, slot, new, keep), **fields)


def take_back(scene: Scene) -> str:
    slots = [slot for slot in scene.settled() if not slot.is_boolean]
    if not slots:
        return ""
    slot = scene.rng.choice(slots)
    old = scene.thread.values.pop(slot)[0]
    scene.mentioned.append(slot)
    scene.reaction = scene.maybe(0.5, "system_removed")
    pool = "take_back_value" if slot.is_single and scene.chance(0.2) else "take_back"
    return scene.draw(pool, noun=scene.noun(slot), old=user.allude(scene, old.words))


def can_waive(scene: Scene, slot: Slot) -> bool:
    """Whether "any will do" makes sense for the slot."""
    spec = slot.spec
    optional = slot.name in scene.thread.intent.optional
    is_choice = spec.source in (Source.ENUM, Source.VALUES) or spec.kind in _OPEN_KINDS
    return bool(spec.any) or (optional and (is_choice or slot.is_boolean) and scene.chance(0.5))


def waive(scene: Scene, slot: Slot, in_focus: bool = False) -> str:
    user.assign(scene, slot, [ANY])
    if in_focus and scene.chance(0.6):
        return scene.draw("either_way" if slot.is_boolean else "dontcare_answer")
    if slot.spec.any and scene.chance(0.6):
        return scene.rng.choice(slot.spec.any).removeprefix("=")
    pool = "dontcare_about" if slot.is_boolean or scene.chance(0.5) else "dontcare_any"
    return scene.draw(pool, noun=scene.noun(slot))


def waive_any(scene: Scene) -> str:
    slots = scene.unset() + (scene.settled() if scene.chance(0.5) else [])
    slots = [slot for slot in slots if can_waive(scene, slot)]
    return waive(scene, scene.rng.choice(slots)) if slots else ""


def exclude(scene: Scene, slot: Slot) -> str:
    """Rule a value out, which sets nothing."""
    scene.mentioned.append(slot)
    old = user.allude(scene, draw_value(scene.rng, slot).words)
    return scene.draw("exclude", old=old, noun=scene.noun(slot))


def can_exclude(slot: Slot) -> bool:
    return slot.spec.source is Source.ENUM or slot.spec.kind in ("date", "time", "colour", "city")


def exclude_any(scene: Scene) -> str:
    slots = [slot for slot in scene.unset() if can_exclude(slot)]
    return exclude(scene, scene.rng.choice(slots)) if slots else ""


def can_stray(slot: Slot) -> bool:
    return bool(slot.members and slot.spec.outside)


def stray(scene: Scene, slot: Slot, in_focus: bool = False) -> str:
    """Ask for something that is no member of the enum, which sets nothing."""
    scene.mentioned.append(slot)
    scene.reaction = scene.draw("system_unsupported")
    words = user.allude(scene, scene.rng.choice(slot.spec.outside))
    if in_focus and scene.chance(0.5):
        return scene.draw("short_answer", v=words)
    return user.Phrase.parse(scene.rng.choice(slot.say), words).text


def stray_any(scene: Scene) -> str:
    slots = [slot for slot in scene.unset() + scene.settled() if can_stray(slot)]
    return stray(scene, scene.rng.choice(slots)) if slots else ""


def ask(scene: Scene) -> str:
    """Ask about one or two results, or about a value given earlier."""
    if scene.requested:
        return ""
    results = scene.untold()
    given = [slot for slot in scene.settled() if not slot.is_boolean]
    if given and scene.chance(0.12 if results else 0.3):
        slot = scene.rng.choice(given)
        scene.requested.append(slot)
        scene.mentioned.append(slot)
        return scene.draw("ask_given", noun=scene.noun(slot))
    return ask_about(scene, scene.some(results, scene.pick({1: 3, 2: 1})))


def ask_about(scene: Scene, slots: Sequence[Slot]) -> str:
    scene.requested += slots
    if slots and not any(slot.is_boolean for slot in slots) and scene.chance(0.22 * len(slots)):
        nouns = [scene.noun(slot) for slot in slots]
        return scene.draw(
            "ask_result", noun=listing(nouns, scene.rng.choice([" and ", " and the "]))
        )
    questions = [scene.rng.choice(slot.spec.wh) for slot in slots]
    if len(questions) < 2:
        return "".join(questions)
    joint = scene.rng.choice([" and ", ", and ", "? And ", "? Also, "])
    return questions[0].rstrip("?.") + joint + decapitalise(questions[1])
