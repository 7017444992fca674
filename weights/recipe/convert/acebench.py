"""ACEBench: requests and short dialogues over tools with enums, booleans and lists."""

import re
from pathlib import Path
from random import Random
from typing import Any

from sgd import Speaker, Turn

from .calls import Call, add_request, read_transcript
from .corpus import Corpus, read_json_lines
from .tools import Tool, build_service, read_tool


def convert(source: Path, corpus: Corpus, rng: Random) -> None:
    for path in sorted(source.glob("data_normal_*.json")):
        if path.stem == "data_normal_preference":
            continue
        answers = read_json_lines(source / "possible_answer" / path.name)
        truths = {answer["id"]: answer["ground_truth"] for answer in answers}
        for row in read_json_lines(path):
            truth = truths[row["id"]]
            if isinstance(truth, dict) and not re.search(r"system: *\[", row["question"]):
                _add(corpus, row, truth, rng)
    for row in read_json_lines(source / "data_special_irrelevant.json"):
        exchanges = read_transcript(row["question"], "user", "system")
        if len(exchanges) == 1 and row["function"]:
            service = build_service(_tool(row["function"][0]), [], [], rng)
            corpus.add([service], [Turn(Speaker.USER, exchanges[0].user)])


def _add(corpus: Corpus, row: Any, truth: dict[str, Any], rng: Random) -> None:
    tools = {raw["name"]: _tool(raw) for raw in row["function"]}
    calls = []
    for key, arguments in truth.items():
        # Repeated calls to one tool are numbered.
        name = key if key in tools else re.sub(r"_\d+$", "", key)
        if name not in tools:
            return
        calls.append(Call(tools[name], arguments))
    if exchanges := read_transcript(row["question"], "user", "system"):
        add_request(corpus, exchanges, calls, {"": list(tools.values())}, rng)


def _tool(raw: Any) -> Tool:
    schema = raw.get("parameters") or raw.get("arguments") or {}
    return read_tool(
        raw["name"], raw["description"], schema.get("properties", {}), schema.get("required", ())
    )
