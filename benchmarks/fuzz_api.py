"""Runs Schemathesis over the OpenAPI document, on a space with something in it. Fails on any 5xx."""

import subprocess
import sys
import tempfile
from pathlib import Path

from cases import own_cases
from service import Space, serving

BIN = Path(sys.executable).parent
EXAMPLES_PER_OPERATION = 60


def main() -> None:
    with serving(str(BIN / "whythread")) as url, tempfile.TemporaryDirectory() as scratch:
        space = Space(url, "fuzzed")
        space.post("messages?wait=true", {"messages": own_cases()[-1]["messages"]})
        event = space.list("events")[0]
        real = f'[parameters]\nspace = "fuzzed"\nevent = "{event["id"]}"\nthread = "{event["thread"]}"\nchange = "2"\n'
        # Once with ids that exist, so that it gets past the look-ups, and once with its own.
        for parameters in (real, ""):
            Path(scratch, "schemathesis.toml").write_text(parameters)
            options = ["--checks", "not_a_server_error", "--seed", "1", "--max-examples", str(EXAMPLES_PER_OPERATION)]
            command = [BIN / "schemathesis", "run", f"{url}/openapi.json", "--phases", "coverage,fuzzing", *options]
            subprocess.run([*command, "--suppress-health-check", "all"], cwd=scratch, check=True)


if __name__ == "__main__":
    main()
