"""CLINC150: intents without slots, small talk and out-of-scope requests, for routing."""

from collections import defaultdict
from pathlib import Path
from random import Random

from sgd import Service, Speaker, Turn

from .clinc150_schema import DOMAINS, INTENTS
from .corpus import Corpus, open_intent, read_json, user_turn

_GROUPINGS = 4
_PER_INTENT = 60
_PER_SMALL_TALK = 50


def convert(source: Path, corpus: Corpus, rng: Random) -> None:
    domains = read_json(source / "domains.json")
    texts: dict[str, list[str]] = defaultdict(list)
    for split in read_json(source / "data_full.json").values():
        for text, intent in split:
            texts[intent].append(text)
    services = [
        service
        for domain in DOMAINS
        for _ in range(_GROUPINGS)
        for service in _group(domain, [name for name in domains[domain] if name in INTENTS], rng)
    ]
    for intent in INTENTS:
        owners = [s for s in services if any(other.name == intent for other in s.intents)]
        for text in rng.sample(texts[intent], _PER_INTENT):
            owner = rng.choice(owners)
            listed = _with_distractors(owner, services, rng)
            corpus.add(listed, [user_turn(text, owner, intent)])
    chat = [t for name in domains["small_talk"] for t in rng.sample(texts[name], _PER_SMALL_TALK)]
    for text in texts["oos"] + chat:
        listed = _with_distractors(rng.choice(services), services, rng)
        corpus.add(listed, [Turn(Speaker.USER, text)])


def _group(domain: str, names: list[str], rng: Random) -> list[Service]:
    """Deal a domain's intents into services of three to six."""
    rng.shuffle(names)
    count = rng.randint(-(-len(names) // 6), len(names) // 3)
    hands = [names[start::count] for start in range(count)]
    return [
        Service(domain, DOMAINS[domain], [], [open_intent(name, INTENTS[name]) for name in hand])
        for hand in hands
    ]


def _with_distractors(service: Service, services: list[Service], rng: Random) -> list[Service]:
    listed = [service]
    for _ in range(rng.randint(1, 2)):
        names = [other.service_name for other in listed]
        listed.append(rng.choice([other for other in services if other.service_name not in names]))
    rng.shuffle(listed)
    return listed
