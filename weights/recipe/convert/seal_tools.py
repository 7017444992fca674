"""Seal-Tools: single requests that call one or several of 4,000 tools."""

from collections import defaultdict
from pathlib import Path
from random import Random

from .calls import Call, Exchange, add_request
from .corpus import Corpus, read_json_lines
from .tools import Tool, read_tool


def convert(source: Path, corpus: Corpus, rng: Random) -> None:
    tools: dict[str, Tool] = {}
    pools: dict[str, list[Tool]] = defaultdict(list)
    for raw in read_json_lines(source / "tool.jsonl"):
        group = raw["field"].split("/")[0]
        tool = read_tool(
            raw["api_name"], raw["api_description"], raw["parameters"], raw["required"], group
        )
        tools[tool.name] = tool
        pools[group].append(tool)
    for split in ("dev", "test_in_domain", "test_out_domain"):
        for row in read_json_lines(source / f"{split}.jsonl"):
            calls = [Call(tools[call["api"]], call["parameters"]) for call in row["calling"]]
            add_request(corpus, [Exchange("", row["query"].strip())], calls, pools, rng)
