"""Keeps finished trials in an SQLite file. `docs/sweeps.md` gives the format."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from thew._base.files import output_path
from thew._sweep.opened import unnoted
from thew._sweep.points import Point
from thew._sweep.workers import Outcome

STORE_VERSION = 2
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
    files TEXT NOT NULL,
    PRIMARY KEY (definition, trial, files)
)"""
_FROM_VERSION_1 = [
    "ALTER TABLE trials RENAME TO old",
    _SCHEMA,
    "INSERT INTO trials SELECT *, '{}' FROM old",
    "DROP TABLE old",
]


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
            output_path(path)
        with self._errors_named():
            file = ":memory:" if path is None else path.absolute()
            with unnoted():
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
        elif version == 1:
            for statement in [*_FROM_VERSION_1, f"PRAGMA user_version = {STORE_VERSION}"]:
                run(statement)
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

    def read(self) -> list[tuple[str, Outcome]]:
        """Oldest first. A trial is there once for each content of its files."""
        query = "SELECT trial, figures, error, traceback, files FROM trials WHERE definition = ?"
        with self._errors_named():
            rows = self._database.execute(f"{query} ORDER BY rowid", [self._definition]).fetchall()
        return [
            (trial, Outcome(figures, error, traceback, json.loads(files)))
            for trial, figures, error, traceback, files in rows
        ]

    def count_others(self) -> int:
        """The trials of other definitions."""
        query = "SELECT count(*) FROM trials WHERE definition != ?"
        with self._errors_named():
            return int(self._database.execute(query, [self._definition]).fetchone()[0])

    def write(self, trial: str, point: Point, outcome: Outcome) -> None:
        """It is on the disk when this returns."""
        if self._path is not None:
            files = json.dumps(outcome.files or {}, sort_keys=True)
            row = self._definition, trial, _shown(point), str(point.seed), *outcome[:3], files
            with self._errors_named():
                self._database.execute("REPLACE INTO trials VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)

    def close(self) -> None:
        self._database.close()
