"""API-Bank: dialogues and single requests that end in a tool call."""

import ast
import json
import re
from collections import defaultdict
from pathlib import Path
from random import Random
from typing import Any

from .calls import Call, Exchange, add_request, read_transcript
from .corpus import Corpus, read_json
from .tools import Tool, read_tool

# The system calls these on its own account: no user asks for them.
_PLUMBING = ("ToolSearcher", "GetUserToken")
_PROMPT = "Generate API Request:"


def convert(source: Path, corpus: Corpus, rng: Random) -> None:
    _add_dialogues(source, corpus, rng)
    _add_requests(source, corpus, rng)


def _add_dialogues(source: Path, corpus: Corpus, rng: Random) -> None:
    rows = read_json(source / "level-1-api.json") + read_json(source / "level-2-api.json")
    lines = [line for row in rows for line in row["instruction"].splitlines()]
    described = [json.loads(line) for line in dict.fromkeys(lines) if line.startswith('{"name"')]
    tools = {raw["name"]: _tool(raw) for raw in described if raw["name"] not in _PLUMBING}
    for row in rows:
        earlier = re.findall(r"API-Request: \[(\w+)", row["input"])
        call = _call(row["expected_output"], tools)
        if call and all(name in _PLUMBING for name in earlier):
            transcript = re.sub(rf"(API-Request:|{_PROMPT}).*", "", row["input"])
            if exchanges := read_transcript(transcript, "User", "AI"):
                add_request(corpus, exchanges, [call], {"": list(tools.values())}, rng)


def _add_requests(source: Path, corpus: Corpus, rng: Random) -> None:
    requests: dict[str, list[Call]] = defaultdict(list)
    for row in read_json(source / "lv3-api-train.json"):
        user = re.search(r"^User: (.*?)\s*(TIME:.*)?$", row["input"], re.MULTILINE)
        found = map(_literal, re.findall(r"\[ToolSearcher\(.*\)\]->(.*)", row["input"]))
        described = [raw for raw in found if isinstance(raw, dict) and "name" in raw]
        call = _call(row["output"], {raw["name"]: _tool(raw) for raw in described})
        if user and call and call.tool.name not in _PLUMBING:
            requests[user[1]].append(call)
    pool = [call.tool for calls in requests.values() for call in calls]
    for text, calls in requests.items():
        add_request(corpus, [Exchange("", text)], calls, {"": pool}, rng)


def _tool(raw: Any) -> Tool:
    parameters = raw.get("input_parameters")
    usable = parameters if isinstance(parameters, dict) else {}
    return read_tool(raw["name"], raw.get("description", ""), usable)


def _call(output: str, tools: dict[str, Tool]) -> Call | None:
    call = re.search(r"\[(\w+)\((.*)\)\]", output)
    if call is None or call[1] not in tools:
        return None
    parts = re.split(r"(?:^|, *)(\w+)=", call[2])
    if parts[0]:
        return None
    pairs = zip(parts[1::2], parts[2::2], strict=True)
    return Call(tools[call[1]], {name: _literal(value) for name, value in pairs})


def _literal(text: str) -> Any:
    """A Python literal's value. The set leaves some strings unquoted."""
    try:
        return ast.literal_eval(text)
    except (SyntaxError, ValueError, TypeError):
        return text
