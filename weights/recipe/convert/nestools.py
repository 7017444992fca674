"""NesTools: single requests whose calls feed one another."""

from collections import defaultdict
from pathlib import Path
from random import Random
from typing import Any

from .calls import Call, Exchange, add_request
from .corpus import Corpus, read_json_lines
from .tools import Tool, read_tool


def convert(source: Path, corpus: Corpus, rng: Random) -> None:
    rows = read_json_lines(source / "test_data.jsonl")
    pools: dict[str, list[Tool]] = defaultdict(list)
    for row in rows:
        for tool in _tools(row):
            pools[tool.group].append(tool)
    for row in rows:
        tools = {tool.name: tool for tool in _tools(row)}
        calls = [Call(tools[call["api_name"]], call["parameters"]) for call in row["call"]]
        add_request(corpus, [Exchange("", row["task"].strip())], calls, pools, rng)


def _tools(row: Any) -> list[Tool]:
    group = row["field"].split("/")[0]
    return [
        read_tool(
            raw["api_name"],
            raw["api_description"],
            raw["parameters"],
            raw.get("required", ()),
            group,
        )
        for raw in row["api"]
    ]
