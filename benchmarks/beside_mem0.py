"""whythread and mem0 on the same conversations and questions, one after the other: `beside_mem0.py PYTHON [CASES]`.

PYTHON is that of an environment with mem0, which `make bench` makes. CASES is a folder; by default, our own cases.
"""

import json
import subprocess
import sys
from pathlib import Path

from cases import cases_in, own_cases, questions_of
from service import WHYTHREAD, serving
from timing import Caller, Latency


def main(python: str, folder: str | None = None) -> None:
    cases = cases_in(Path(folder)) if folder else own_cases()
    count, reading, asking = sum(len(case["messages"]) for case in cases), 0.0, []
    with serving(WHYTHREAD) as url:
        caller = Caller(url)
        for case in cases:
            reading += caller.post(case["name"], "messages?wait=true", messages=case["messages"])
            asking += caller.recall(case["name"], questions_of(case))
    ours = Latency.of(asking)
    print(f"{count} messages, {len(asking)} questions")
    print(f"whythread: {count / reading:.0f} messages a second; recall {ours}", flush=True)

    work = [[[f"{m['speaker']}: {m['text']}" for m in case["messages"]], questions_of(case)] for case in cases]
    command = [python, Path(__file__).with_name("mem0_side.py")]
    adding, searching = json.loads(subprocess.check_output(command, input=json.dumps(work).encode()).splitlines()[-1])
    theirs = Latency.of(searching)
    print(f"mem0: {count / adding:.0f} messages a second; search {theirs}")
    print(f"ratios: reading {adding / reading:.2f}, p50 {theirs.p50 / ours.p50:.2f}, p95 {theirs.p95 / ours.p95:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
