"""The project's own labelled conversations, as material for the benchmarks."""

import json
from pathlib import Path

from service import Json


def own_cases() -> list[Json]:
    paths = sorted(Path(__file__).with_name("cases").glob("*/*.json"))
    return [json.loads(path.read_text("utf-8")) for path in paths if path.parent.name != "lone"]
