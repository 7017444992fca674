"""Draws text from the pools in `pools/*.toml`.

A pool holds templates, parted by line breaks or semicolons. In a template, `[a|b|]` is a choice,
`<pool>` a draw from another pool, `<lower:pool>` the same in small ASCII letters, `<3-9>` a
number, `<#@%>` a code, and `{name}` a field that the caller fills.
"""

import re
import string
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from random import Random

KINDS = (
    "person", "first_name", "company", "city", "country", "address", "postcode", "email", "phone",
    "url", "username", "filename", "date", "time", "duration", "money", "percent", "year", "colour",
)  # fmt: skip

_CHOICE = re.compile(r"\[([^\[\]]*)\]")
_REFERENCE = re.compile(r"<([^<>]+)>")
_ALPHABETS = {"#": string.digits, "@": string.ascii_uppercase, "%": string.ascii_lowercase}


@cache
def _pools() -> dict[str, list[str]]:
    pools: dict[str, list[str]] = {}
    for path in sorted((Path(__file__).parent / "pools").glob("*.toml")):
        for name, text in tomllib.loads(path.read_text(encoding="utf-8")).items():
            pools[name] = [entry.strip() for entry in re.split("[;\n]", text) if entry.strip()]
    return pools


def draw(rng: Random, pool: str, **fields: str) -> str:
    text = rng.choice(_pools()[pool])
    while "[" in text:
        text = _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), text)
    text = _REFERENCE.sub(lambda reference: _resolve(rng, reference[1]), text)
    return text.format(**fields) if fields else text


def code(rng: Random, pattern: str) -> str:
    """Fill a pattern in which `#` is a digit, `@` a capital and `%` a small letter."""
    return "".join(rng.choice(_ALPHABETS.get(character, character)) for character in pattern)


def _resolve(rng: Random, reference: str) -> str:
    if reference[0] in _ALPHABETS:
        return code(rng, reference)
    if reference[0].isdigit():
        low, high = reference.split("-")
        return str(rng.randint(int(low), int(high))).zfill(len(low))
    if reference.startswith("lower:"):
        text = unicodedata.normalize("NFKD", draw(rng, reference.removeprefix("lower:")))
        return re.sub("[^a-z0-9]", "", text.lower())
    return draw(rng, reference)
