"""Recognises the six domains that are kept for measuring. It errs on the side of a match."""

import re

from .text import words

_DOMAINS = {
    "food delivery": r"pizzas?|take ?aways?|take ?outs?|deliver(y|ies|ed)?"
    r"|order(s|ing)? (some |a |the )?(food|meal)|(food|meal) order\w*",
    "heating": r"thermostats?|heating|heaters?|hvac|air condition\w*|climate control"
    r"|(set|adjust|control|regulate|raise|lower)\w* (\w+ ){0,2}temp(erature)?|temperature control",
    "helpdesk": r"help ?desk|service desk|(support|trouble|incident|issue) tickets?"
    r"|(it|tech|technical) support|create ticket|troubleshoot\w*",
    "parcels": r"parcels?|couriers?|shipping|shipments?|shipped|postage|tracking number"
    r"|(track|ship|send)\w* (\w+ ){0,2}packages?",
    "fitness": r"gyms?|fitness|work ?outs?|yoga|pilates|zumba|personal trainer|exercise class\w*",
    "coaches": r"bus|buses|busses|coach (tickets?|to|from|trip|station)|greyhound|megabus",
}
_PATTERN = re.compile(rf"\b(?:{'|'.join(_DOMAINS.values())})\b")


def is_reserved(text: str) -> bool:
    return _PATTERN.search(" ".join(words(text))) is not None
