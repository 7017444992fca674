"""NLU++: banking and hotel utterances, each with several intent labels and with spans."""

from pathlib import Path
from random import Random

from sgd import Service, Slot, Span

from .corpus import Corpus, open_intent, read_json, user_turn

_SHARED_SLOTS = {
    "date": "A single day that is mentioned",
    "date_from": "First day of a stay or of a period",
    "date_to": "Last day of a stay or of a period",
    "date_period": "A length of time in days, weeks, months or years",
    "time": "A single time of day",
    "time_from": "Time of day at which something starts",
    "time_to": "Time of day at which something ends",
    "time_period": "A stretch of hours or minutes, or a part of the day",
    "person_name": "Name of a person",
}
_SLOTS = {
    "banking": {
        "amount_of_money": "A sum of money",
        "company_name": "Name of a shop or another company",
        "shopping_category": "What kind of thing the money was spent on",
    },
    "hotels": {
        "adults": "How many adults",
        "kids": "How many children",
        "people": "How many guests in all",
        "rooms": "How many rooms",
    },
}
_TOPICS = {
    "banking": {
        "transfer_payment_deposit": "Transfers, payments and deposits",
        "appointment": "Appointments at a branch",
        "balance": "How much is in an account",
        "card": "Debit and credit cards",
        "cheque": "Cheques and cheque books",
        "direct_debit": "Direct debits",
        "standing_order": "Standing orders",
        "loan": "Borrowing money with a loan",
        "mortgage": "Mortgages",
        "overdraft": "An account's overdraft",
        "withdrawal": "Taking out cash",
        "pin": "The PIN code",
        "refund": "Getting money back",
    },
    "hotels": {
        "booking": "Make, change, cancel or ask about a booking",
        "check_in": "Checking in",
        "check_out": "Checking out",
        "restaurant": "The hotel's restaurant",
        "swimming_pool": "The swimming pool",
        "parking": "Parking a car",
        "pets": "Bringing animals",
        "wifi": "Wireless internet",
        "spa": "Spa and beauty treatments",
        "housekeeping": "Cleaning of the room",
    },
}
_DESCRIPTIONS = {"banking": "A bank's customer line", "hotels": "A hotel's reception"}


def convert(source: Path, corpus: Corpus, rng: Random) -> None:
    for domain, topics in _TOPICS.items():
        slots = [Slot(*item) for item in (_SHARED_SLOTS | _SLOTS[domain]).items()]
        rng.shuffle(slots)
        intents = [open_intent(name, description, slots) for name, description in topics.items()]
        by_topic = Service(domain, _DESCRIPTIONS[domain], slots, intents)
        anything = open_intent("help_customer", "Deal with any request or answer", slots)
        general = Service(f"{domain}_desk", _DESCRIPTIONS[domain], slots, [anything])
        for path in sorted((source / domain).glob("fold*.json")):
            for row in read_json(path):
                text, labels = row["text"], row.get("slots", {})
                found = [name for name in row.get("intents", []) if name in topics]
                spans = [Span(name, *label["span"]) for name, label in labels.items()]
                if not all(_is_sound(span, text, slots) for span in spans):
                    continue
                if "room_service" in row.get("intents", []):
                    continue
                if len(found) == 1:
                    corpus.add([by_topic], [user_turn(text, by_topic, found[0], spans)])
                elif spans:
                    corpus.add([general], [user_turn(text, general, anything.name, spans)])


def _is_sound(span: Span, text: str, slots: list[Slot]) -> bool:
    said = text[span.start : span.exclusive_end]
    return bool(said) and said == said.strip() and any(slot.name == span.slot for slot in slots)
