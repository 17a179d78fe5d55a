"""What the commands that run trials have in common."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from thew._base.files import user_path
from thew._sweep.workers import workers_argument


def add_runner_options(parser: argparse.ArgumentParser, store: str, unprinted: str) -> None:
    """`store` is the help for --store, and `unprinted` is what --quiet leaves out."""
    add = parser.add_argument
    add("--store", type=user_path, metavar="FILE", help=store)
    add("--workers", type=workers_argument, metavar="N | ADDRESS", help="every core by default")
    add("-q", "--quiet", action="store_true", help=f"print {unprinted}")


@contextmanager
def resumable(store: Path | None) -> Iterator[None]:
    """On Ctrl-C, it says how to go on."""
    try:
        yield
    except KeyboardInterrupt:
        if store is not None:
            print(f"Finished trials are in {store}. Repeat the command to go on.", file=sys.stderr)
        raise
