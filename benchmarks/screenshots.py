"""Takes the README's picture of the web interface; given a folder, one of every page in each look."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from service import serving

from whythread import Memory

ROOT = Path(__file__).parent.parent
WHYTHREAD = str(Path(sys.executable).with_name("whythread"))


def main() -> None:
    folder = Path(sys.argv[1]) if sys.argv[1:] else None
    with tempfile.TemporaryDirectory() as home:
        pages = _fill(home)
        with serving(WHYTHREAD, home) as url, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            for look, width in (("light", 1100), ("dark", 360)) if folder else (("light", 1100),):
                page = browser.new_page(viewport={"width": width, "height": 600}, color_scheme=look)
                for name, path in pages.items() if folder else [("thread", pages["superseded"])]:
                    page.goto(url + path)
                    page.screenshot(
                        path=folder / f"{name}-{look}.png" if folder else ROOT / "docs/timeline.png", full_page=True
                    )


def _fill(home: str) -> dict[str, str]:
    os.environ.pop("WHYTHREAD_DATABASE_URL", None)
    with Memory(home, detector="local") as memory:
        team, personal, long = memory.space(who="Ira"), memory.space("personal"), memory.space("длинные тексты")
        team.import_(ROOT / "examples/team.txt")
        personal.import_(ROOT / "examples/person.jsonl")
        for space in (team, personal):
            space.dream(now="2026-12-01")
        for day in range(1, 29):
            long.record(
                f"Вес {85 - day / 10:.1f} кг, обычный день",
                kind="note",
                topic="Здоровье",
                happened_at=f"2024-{day % 3 + 1:02}-{day:02}",
            )
        rejected = [{"option": "бег", "reason": "болит колено " * 30}]
        long.record(
            "Плаваем по утрам " * 20 + "ж" * 150, topic="Здоровье", rationale="без ударной нагрузки", rejected=rejected
        )
        long.dream()
        event = team.why("Why don't we use MongoDB?").events[0]
        thread, cited = f"/spaces/default/threads/{event.thread}", event.evidence[0]
        quoted = f"id={cited.conversation}&message={cited.message}&event={event.id}"
        return {
            "front": "/",
            "answer": "/?q=Why+did+we+leave+Heroku",
            "thread": thread,
            "superseded": "/spaces/default/threads/hosting?unfold=all",
            "graph": "/spaces/default/threads/hosting/graph",
            "conversation": f"/spaces/default/conversation?{quoted}",
            "edit": f"/spaces/default/events/{event.id}/edit",
            "arrange": f"{thread}/arrange",
            "history": "/spaces/default/history",
            "review": "/spaces/default/review",
            "patterns": "/spaces/personal/review",
            "long": "/spaces/длинные тексты/threads/Здоровье",
            "empty": "/spaces/new",
            "missing": "/spaces/default/threads/nothing",
        }


if __name__ == "__main__":
    main()
