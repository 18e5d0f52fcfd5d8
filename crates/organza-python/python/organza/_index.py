"""The table of a sweep's variants and results."""

import csv
import json
import os
from collections.abc import Mapping
from pathlib import Path

from ._jobs import warnings_file
from ._source import plain

COLUMNS = ("file", "status", "error", "warnings")


class Index:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._settings: list[dict[str, str]] = []
        # Each variant's number is in one of these two.
        self.files: dict[int, str] = {}
        self.refusals: dict[int, str] = {}
        # Of the runs that failed, by file.
        self.errors: dict[str, str] = {}

    def add(self, settings: Mapping[str, object]) -> None:
        """Takes the next variant as it is now, since a generator may reuse its values."""
        self._settings.append({_cell(key): _cell(value) for key, value in settings.items()})

    def write(self) -> list[dict[str, str]]:
        """Replaces `index.csv` at once by what the folder holds now, and returns its rows."""
        keys = dict.fromkeys(key for variant in self._settings for key in variant)
        rows = [
            {
                **dict(zip(COLUMNS, map(_cell, self._outcome(number)))),
                **{key: variant.get(key, "") for key in keys if key not in COLUMNS},
            }
            for number, variant in enumerate(self._settings)
        ]
        draft = self.folder / f".index.csv.{os.getpid()}"
        with draft.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0] if rows else COLUMNS))
            writer.writeheader()
            writer.writerows(rows)
        draft.replace(self.folder / "index.csv")
        return rows

    def _outcome(self, number: int) -> tuple[str, str, str, str]:
        if number in self.refusals:
            return "", "failed", self.refusals[number], ""
        file = self.files[number]
        if file in self.errors:
            return "", "failed", self.errors[file], ""
        if not (self.folder / file).exists():
            return "", "pending", "", ""
        notes = self.folder / warnings_file(file)
        return file, "done", "", notes.read_text("utf-8") if notes.exists() else ""


def _cell(value: object) -> str:
    """Text as it is, unless a spreadsheet would run it as a formula; all else as JSON."""
    try:
        value = plain(value)
    except (TypeError, ValueError):
        value = repr(value)
    if isinstance(value, str) and not value.startswith(("=", "+", "-", "@", "\t", "\r")):
        return value
    return json.dumps(value, ensure_ascii=False)
