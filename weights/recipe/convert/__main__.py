"""Convert the public data sets: `python3 -m convert EXTRA_DIR OUT_DIR [SET ...]`."""

import argparse
from collections.abc import Callable
from pathlib import Path
from random import Random

from sgd import write_folder

from . import (
    acebench,
    api_bank,
    clinc150,
    hammerbench,
    hwu64,
    multiwoz21,
    nestools,
    nlupp,
    qamr,
    restaurant8k,
    seal_tools,
)
from .check import check
from .corpus import Corpus

CONVERTERS: dict[str, Callable[[Path, Corpus, Random], None]] = {
    "seal-tools": seal_tools.convert,
    "nestools": nestools.convert,
    "hammerbench": hammerbench.convert,
    "restaurant8k": restaurant8k.convert,
    "hwu64": hwu64.convert,
    "acebench": acebench.convert,
    "nlupp": nlupp.convert,
    "multiwoz21": multiwoz21.convert,
    "api-bank": api_bank.convert,
    "clinc150": clinc150.convert,
    "qamr": qamr.convert,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m convert", description=__doc__)
    parser.add_argument("extra_dir", type=Path, help="holds a folder for each data set")
    parser.add_argument("out_dir", type=Path, help="receives a folder for each data set")
    parser.add_argument("sets", nargs="*", metavar="set", help="all of them by default")
    arguments = parser.parse_args()
    names: list[str] = arguments.sets or list(CONVERTERS)
    for name in names:
        if name not in CONVERTERS:
            parser.error(f"unknown set {name}; choose from {', '.join(CONVERTERS)}")
        if not (arguments.extra_dir / name).is_dir():
            parser.error(f"{arguments.extra_dir / name} is not a folder")
    for name in names:
        corpus = Corpus(name)
        CONVERTERS[name](arguments.extra_dir / name, corpus, Random(name))
        check(corpus.services, corpus.dialogues)
        write_folder(arguments.out_dir / name, corpus.services, corpus.dialogues)
        print(corpus.summary(), flush=True)


if __name__ == "__main__":
    main()
