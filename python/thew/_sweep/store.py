"""Keeps finished trials in an SQLite file. `docs/sweeps.md` gives the format."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from thew._files import check_writable
from thew._sweep.points import Point

STORE_VERSION = 1
_APPLICATION = int.from_bytes(b"Thew")
_PATIENCE = 60.0
_SCHEMA = """CREATE TABLE trials (
    definition TEXT NOT NULL,
    trial TEXT NOT NULL,
    parameters TEXT NOT NULL,
    seed TEXT NOT NULL,
    figures TEXT NOT NULL,
    error TEXT,
    traceback TEXT,
    PRIMARY KEY (definition, trial)
)"""


class Record(NamedTuple):
    figures: str = "{}"
    error: str | None = None
    traceback: str | None = None


def _shown(point: Point) -> str:
    try:
        return json.dumps(point.parameters, default=repr)
    except (TypeError, ValueError):
        return json.dumps({name: repr(value) for name, value in point.parameters.items()})


class Store:
    """One definition's part of a file. With no path, it keeps nothing."""

    def __init__(self, path: Path | None, definition: str) -> None:
        self._path = path
        self._definition = definition
        if path is not None:
            check_writable(path)
        with self._errors_named():
            file = ":memory:" if path is None else path.absolute()
            self._database = sqlite3.connect(file, timeout=_PATIENCE, isolation_level=None)
            try:
                self._check_format()
            except BaseException:
                self.close()
                raise

    def _check_format(self) -> None:
        run = self._database.execute
        run("BEGIN IMMEDIATE")
        (application,) = run("PRAGMA application_id").fetchone()
        (version,) = run("PRAGMA user_version").fetchone()
        # SQLite takes a file of one byte for an empty one.
        if self._path is None or self._path.stat().st_size == 0:
            run(f"PRAGMA application_id = {_APPLICATION}")
            run(f"PRAGMA user_version = {STORE_VERSION}")
            run(_SCHEMA)
        elif application != _APPLICATION:
            raise ValueError(f"{self._path} is not a sweep's store")
        elif version != STORE_VERSION:
            raise ValueError(
                f"{self._path} is a store of version {version}; "
                f"this Thew reads version {STORE_VERSION}"
            )
        run("COMMIT")

    @contextmanager
    def _errors_named(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_NOTADB:
                raise ValueError(f"{self._path} is not a sweep's store") from None
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR):
                raise ValueError(f"{self._path} is damaged: {error}") from None
            raise OSError(f"{self._path}: {error}") from None

    def read(self) -> dict[str, Record]:
        query = "SELECT trial, figures, error, traceback FROM trials WHERE definition = ?"
        with self._errors_named():
            rows = self._database.execute(query, [self._definition]).fetchall()
        return {trial: Record(*fields) for trial, *fields in rows}

    def count_others(self) -> int:
        """The trials of other definitions."""
        query = "SELECT count(*) FROM trials WHERE definition != ?"
        with self._errors_named():
            return int(self._database.execute(query, [self._definition]).fetchone()[0])

    def write(self, trial: str, point: Point, record: Record) -> None:
        """It is on the disk when this returns."""
        if self._path is not None:
            row = self._definition, trial, _shown(point), str(point.seed), *record
            with self._errors_named():
                self._database.execute("REPLACE INTO trials VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def close(self) -> None:
        self._database.close()
