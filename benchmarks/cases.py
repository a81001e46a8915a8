"""Conversations and questions, as material for the benchmarks."""

import json
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def own_cases() -> list[Json]:
    return [case for name in ("coding", "hard", "plain") for case in cases_in(Path(__file__).with_name("cases") / name)]


def cases_in(folder: Path) -> list[Json]:
    return [json.loads(path.read_text("utf-8")) for path in sorted(folder.glob("*.json"))]


def questions_of(case: Json) -> list[str]:
    return [question["text"] for question in (*case.get("questions", []), *case.get("lookups", []))]
