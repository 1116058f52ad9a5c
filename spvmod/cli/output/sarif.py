"""SARIF 2.1.0, the format in which code scanning services and editors read a tool's findings."""

import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any
from urllib.parse import quote

import attrs

from spvmod.text import plain

Json = dict[str, Any]


@attrs.frozen
class Place:
    file: str | None
    line: int | None = None
    column: int | None = None
    source_text: str | None = None
    function: str | None = None
    remark: str = ""


@attrs.frozen
class Diagnostic:
    rule: str
    severity: str
    message: str
    places: Sequence[Place]
    """The first is where it is. The others are related."""
    count: int = 1


def sarif_log(diagnostics: Sequence[Diagnostic], *, gaps: Iterable[str] = (), limits: Iterable[str] = ()) -> bytes:
    """`gaps` make the run incomplete. `limits` are what the checks cannot look at by their nature."""
    from importlib.metadata import version  # slow to import

    notices = [{"level": "error", "message": _message(text)} for text in gaps]
    is_complete = not notices
    notices += [{"level": "note", "message": _message(text)} for text in limits]
    rules = [{"id": rule} for rule in dict.fromkeys(item.rule for item in diagnostics)]
    run = {
        "tool": {"driver": {"name": "spvmod", "version": version("spvmod"), "rules": rules}},
        "invocations": [{"executionSuccessful": is_complete, "toolExecutionNotifications": notices}],
        "results": list(map(_result, diagnostics)),
    }
    return json.dumps({"version": "2.1.0", "runs": [run]}, indent=2).encode() + b"\n"


def _result(item: Diagnostic) -> Json:
    locations = list(map(_location, item.places))
    return {
        "ruleId": item.rule,
        "level": item.severity,
        "message": _message(item.message),
        "locations": locations[:1],
        "relatedLocations": [location | {"id": at} for at, location in enumerate(locations[1:], 1)],
        "occurrenceCount": max(item.count, 1),
    }


def _message(text: str) -> Json:
    # Even in plain text, SARIF takes {0} for a placeholder and [text](target) for a link.
    return {"text": plain(text, keep="\n").replace("{", "{{").replace("}", "}}").replace("](", "] (")}


def _location(place: Place) -> Json:
    location: Json = {"message": _message(place.remark)} if place.remark else {}
    if place.function:
        location["logicalLocations"] = [{"name": plain(place.function), "kind": "function"}]
    if place.file:
        physical: Json = {"artifactLocation": {"uri": _uri(place.file)}}
        location["physicalLocation"] = physical
        if place.line:
            physical["region"] = {"startLine": place.line} | ({"startColumn": place.column} if place.column else {})
            physical["region"] |= {"snippet": {"text": place.source_text}} if place.source_text else {}
    return location


def _uri(file: str) -> str:
    """Relative where the file is below the current folder, since that is how services find it in a repository."""
    path = Path(os.path.normpath(file))
    if path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())
    if path.is_absolute():
        return path.as_uri()
    written = PureWindowsPath(path)  # the module may have been compiled on Windows
    return written.as_uri() if written.is_absolute() else quote(os.fsencode(written.as_posix()))
