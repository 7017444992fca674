"""The command line: `python3 -m generate OUT_DIR`, or `python3 -m generate --check [FILES]`."""

import argparse
import sys
from pathlib import Path

import sgd

from .catalog import load
from .dialogues import generate

SERVICES = Path(__file__).parent.parent / "services"


def main() -> int:
    parser = argparse.ArgumentParser(prog="generate", description="Make training dialogues.")
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument("out_dir", nargs="?", type=Path, help="the SGD-format folder to write")
    task.add_argument(
        "--check", nargs="*", type=Path, metavar="FILE", help="only check these files, or all"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--dialogues", type=int, default=16000)
    arguments = parser.parse_args()
    if arguments.dialogues < 1:
        parser.error("--dialogues must be at least 1")

    catalog = load(arguments.check or sorted(SERVICES.glob("*.toml")))
    if catalog.problems or not catalog.services:
        print("\n".join(catalog.problems) or f"{SERVICES}: no services", file=sys.stderr)
        return 1
    if arguments.out_dir is None:
        print(f"{len(catalog.services)} services are sound")
        return 0
    corpus = generate(catalog.services, arguments.seed, arguments.dialogues)
    sgd.write_folder(arguments.out_dir, corpus.services, corpus.dialogues)
    print(f"{len(corpus.dialogues)} dialogues over {len(corpus.services)} schemas")
    return 0


if __name__ == "__main__":
    sys.exit(main())
