"""Restaurant-8K: replies to a table-booking system, with the slots that it had asked for."""

import re
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from sgd import Act, Action, Frame, Service, Slot, Span, Speaker, Turn

from .corpus import Corpus, open_intent, read_json, user_turn
from .text import NUMBER_WORDS, Extent

_VARIANTS = 40
_SERVICES = {
    "Restaurant": "Table bookings at a restaurant",
    "TableBooking": "Handles a restaurant's reservations",
    "Bistro": "The bistro's phone line for guests",
    "DiningDesk": "Front desk of a place to eat",
}
_INTENTS = {
    "ManageBooking": "Make, change or ask about a table booking",
    "table_reservation": "Anything to do with reserving a table",
    "HandleReservation": "Help a guest with a new or existing reservation",
}
_SLOTS = {
    "date": {
        "date": "Date of the booking",
        "day": "Which day the guests are coming",
        "reservation_date": "The calendar day that the table is held for",
        "visit_day": "Day of the meal",
        "dining_date": "On what date the party will dine",
    },
    "time": {
        "time": "Time of the booking",
        "arrival_time": "When in the day the guests arrive",
        "sitting": "Clock time at which the table is wanted",
        "hour": "What time the meal starts",
        "start_time": "Time of day of the reservation",
    },
    "people": {
        "people": "Number of people",
        "party_size": "How many are in the party",
        "covers": "Count of diners at the table",
        "guests": "How many guests will come",
        "seats": "The number of seats needed",
    },
    "first_name": {
        "first_name": "First name of the guest",
        "given_name": "The customer's given name",
        "forename": "Forename of the person who books",
    },
    "last_name": {
        "last_name": "Last name of the guest",
        "surname": "The customer's surname",
        "family_name": "Family name of the person who books",
    },
    "name": {
        "name": "Name that the booking is under",
        "guest_name": "Who the table is for",
        "customer": "The name of the person who books",
    },
}
_QUESTIONS = {
    "date": ("For which day?", "What date would you like?", "Which day are you coming?"),
    "time": ("At what time?", "What time suits you?", "And what time should I put down?"),
    "people": ("For how many people?", "How big is your party?", "How many will be dining?"),
    "first_name": ("What is your first name?", "Could I take your given name?"),
    "last_name": ("What is your last name?", "And your surname, please?"),
    "name": ("What name is it under?", "May I have your full name?", "Who is the booking for?"),
}
_COUNT = re.compile(
    rf"(?:the |party of |for )?(\d+|{'|'.join(NUMBER_WORDS)})"
    r"(?: (?:people|persons?|guests?|adults?|of us|diners|seats))?",
    re.IGNORECASE,
)
_ON_TOPIC = re.compile(r"\b(table|book|reserv)", re.IGNORECASE)


@dataclass
class _Variant:
    service: Service
    slots: dict[str, Slot]
    """By the data set's label."""


def convert(source: Path, corpus: Corpus, rng: Random) -> None:
    variants = [_variant(rng) for _ in range(_VARIANTS)]
    seen: set[str] = set()
    for row in read_json(source / "train.json") + read_json(source / "test.json"):
        text = row["userInput"].get("text", "")
        asked = list(dict.fromkeys(row.get("context", {}).get("requestedSlots", [])))
        labels = row.get("labels", [])
        extents = {label["slot"]: _extent(label, text) for label in labels}
        key = f"{asked} {text.lower()}"
        if key in seen or len(extents) < len(labels) or not _is_clear(text, asked, extents):
            continue
        seen.add(key)
        for variant in rng.sample(variants, len(variants)):
            if turn := _reply(variant, text, extents):
                question = [_question(variant, asked, rng)] if asked else []
                corpus.add([variant.service], [*question, turn])
                break


def _variant(rng: Random) -> _Variant:
    labels = ["date", "time", "people", *rng.choice((["name"], ["first_name", "last_name"]))]
    rng.shuffle(labels)
    slots = {label: Slot(*rng.choice(list(_SLOTS[label].items()))) for label in labels}
    if rng.random() < 0.3:
        slots["people"].is_categorical = True
        slots["people"].possible_values = [str(n) for n in range(1, rng.choice((7, 11, 13)))]
    listed = list(slots.values())
    intent = open_intent(*rng.choice(list(_INTENTS.items())), listed)
    return _Variant(Service(*rng.choice(list(_SERVICES.items())), listed, [intent]), slots)


def _extent(label: Any, text: str) -> Extent:
    """The label's span, cut the same way every time: "7 pm" with its "pm", "4" without "people"."""
    start, end = label["valueSpan"].get("startIndex", 0), label["valueSpan"]["endIndex"]
    half = re.match(r" ?([ap]m\b|[ap]\.m\.)", text[end:], re.IGNORECASE)
    if label["slot"] == "time" and half:
        end += half.end()
    value = text[start:end]
    if label["slot"] == "people" and (count := _COUNT.fullmatch(value.strip(" .,"))):
        start += value.index(count[1])
        return Extent(start, start + len(count[1]))
    kept = value.rstrip(" ,?!" if ".m." in value.lower() else " ,?!.")
    return Extent(start + len(kept) - len(kept.lstrip()), start + len(kept))


def _is_clear(text: str, asked: list[str], extents: dict[str, Extent]) -> bool:
    rest = "".join(
        c for i, c in enumerate(text) if not any(e.start <= i < e.end for e in extents.values())
    )
    if any(c.isdigit() for c in rest) or any(e.start >= e.end for e in extents.values()):
        return False
    if asked:
        return bool(extents) or len(text.split()) > 2
    if extents:
        return any(c.isalpha() for c in text)
    return _ON_TOPIC.search(text) is not None


def _reply(variant: _Variant, text: str, labelled: dict[str, Extent]) -> Turn | None:
    """The user's turn, or nothing if this variant's slots cannot hold its values."""
    extents = dict(labelled)
    if "name" in variant.slots:
        parts = [extents.pop(label) for label in ("first_name", "last_name") if label in extents]
        if len(parts) == 2 and text[parts[0].end : parts[1].start] != " ":
            return None
        if parts:
            extents["name"] = Extent(parts[0].start, parts[-1].end)
    members = {}
    people = variant.slots["people"]
    if people.is_categorical and "people" in extents:
        said = extents.pop("people").of(text).lower()
        members[people.name] = str(NUMBER_WORDS.index(said)) if said in NUMBER_WORDS else said
        if members[people.name] not in people.possible_values:
            return None
    spans = [Span(variant.slots[label].name, e.start, e.end) for label, e in extents.items()]
    return user_turn(text, variant.service, variant.service.intents[0].name, spans, members)


def _question(variant: _Variant, asked: list[str], rng: Random) -> Turn:
    labels = list(dict.fromkeys(label if label in variant.slots else "name" for label in asked))
    whole_name = "first_name" in asked and "last_name" in asked
    topics = dict.fromkeys("name" if whole_name and "name" in label else label for label in asked)
    text = " ".join(rng.choice(_QUESTIONS[topic]) for topic in topics)
    actions = [Action(Act.REQUEST, variant.slots[label].name) for label in labels]
    return Turn(Speaker.SYSTEM, text, [Frame(variant.service.service_name, actions=actions)])
