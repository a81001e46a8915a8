import itertools

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support import EXAMPLES, run
from whythread import InvalidInput

MARKS = [
    "---",
    "# ",
    "### ",
    "\n",
    "\n\n",
    "- **Why:** ",
    "<!-- event x -->",
    "<br>",
    "&#10;",
    "\\",
    "../",
    "```",
    " ",
    "\u2028",
    "\r",
]
texts = st.lists(st.sampled_from(MARKS) | st.text(max_size=4), max_size=6).map(lambda parts: "".join(parts) + "x")
events = st.fixed_dictionaries(
    {
        "statement": texts,
        "topic": texts,
        "rejected": st.lists(st.fixed_dictionaries({"option": texts, "reason": texts}), max_size=2),
    },
    optional={"rationale": texts, "choice": texts, "revisit_if": texts, "author": texts, "failed": st.booleans()},
)
numbers = itertools.count()
TOLD = {
    "id",
    "kind",
    "status",
    "statement",
    "choice",
    "rationale",
    "rejected",
    "revisit_if",
    "author",
    "failed",
    "supersedes",
}


def told(space):
    return sorted((event.model_dump(include=TOLD) for event in space.events()), key=lambda fields: fields["id"])


@settings(derandomize=True, max_examples=40, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(events, min_size=1, max_size=3))
def test_export_then_import_changes_nothing_and_loses_nothing(memory, tmp_path, recorded):
    name = f"s{next(numbers)}"
    space, copy, folder = memory.space(name), memory.space(f"{name} copy"), tmp_path / name
    for fields in recorded:
        space.record(**fields)
    history = space.history()

    files = space.export(folder).files
    space.import_(folder)
    copy.import_(folder)

    assert sorted(path.name for path in folder.iterdir()) == files
    assert space.history() == history
    assert told(copy) == told(space)


@pytest.fixture
def hosting(space, history, tmp_path):
    run("export", tmp_path / "out")
    return next((tmp_path / "out").glob("hosting-*.md"))


def rewrite(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_detected_and_rolled_up_threads_export_stably_and_import_as_no_change(space, tmp_path):
    space.import_(EXAMPLES / "team.txt")
    space.dream(now="2030-01-01")
    space.export(tmp_path / "out")
    first = {path: path.read_text() for path in (tmp_path / "out").iterdir()}

    assert space.import_(tmp_path / "out").batch is None
    assert space.export(tmp_path / "out").kept == []
    assert {path: path.read_text() for path in (tmp_path / "out").iterdir()} == first
    assert any("## Summaries" in text for text in first.values())


def test_edits_and_additions_are_applied_as_one_change(space, history, hosting):
    rewrite(hosting, "# Hosting", "# Servers")
    rewrite(hosting, "**Because:** nobody has time for it", "**Because:** too much\n    upkeep")
    hosting.write_text(
        f"{hosting.read_text()}\n### We move to Hetzner\n\n- Why: cheaper\n- Supersedes: {history['heroku'].id}\n"
    )

    imported = space.import_(hosting.parent)

    assert space.import_(hosting.parent).batch is None
    assert space.show("Servers").holds == ["We move to Hetzner"]
    assert space.event(history["heroku"].id).rejected[0].reason == "too much\nupkeep"
    space.revert(imported.batch)
    assert space.show("Hosting").holds == ["We host on Heroku"]


def test_where_the_store_has_moved_on_too_neither_side_is_lost(space, history, hosting):
    rewrite(hosting, "**Revisit:** the team grows past 12 people", "**Revisit:** from the file\n- **Why:** quick")
    space.edit(history["heroku"].id, version=1, revisit_if="from the store", author="Tom")

    (conflict,) = space.import_(hosting.parent).conflicts

    event, note = space.show("Hosting").events
    assert (event.revisit_if, event.rationale, event.author) == ("from the store", "quick", "Tom")
    assert "from the file" in conflict == note.statement


def test_export_keeps_a_file_with_edits_and_drops_that_of_a_renamed_thread(space, hosting):
    rewrite(hosting, "### We host on Heroku", "### We host on Fly")
    space.edit_thread("Analytics", version=1, title="Reports")

    assert space.export(hosting.parent).kept == [hosting.name]
    assert "Fly" in hosting.read_text()
    assert [path.name[:7] for path in hosting.parent.glob("[ar]*")] == ["reports"]


def test_export_removes_and_overwrites_no_text_of_the_users_own(space, hosting):
    own = {
        hosting.with_name("plan.md"): "# Launch\n\n## Timeline\n\n- March: beta\n",
        hosting.with_name("empty.md"): "# Later\n\n## Timeline\n",
        hosting: hosting.read_text().replace("## Timeline", "Ask Tom about this.\n\n## Timeline"),
    }
    for path, text in own.items():
        path.write_text(text)

    assert sorted(space.export(hosting.parent).kept) == sorted(path.name for path in own)
    assert {path: path.read_text() for path in own} == own


def test_export_takes_forgotten_words_out_of_its_files(space, history, hosting):
    space.record("Ira's server stays under her desk", topic="Hosting", author="Ira")
    space.export(hosting.parent)
    assert "desk" in hosting.read_text()

    space.forget("Ira")

    assert space.export(hosting.parent).kept == []
    assert "desk" not in hosting.read_text()


def test_edits_are_imported_from_a_folder_that_also_holds_the_whole_space(space, history, hosting):
    space.export(hosting.parent, format="jsonl")
    hosting.write_text(hosting.read_text().replace("### We host on Heroku", "### We stay on Heroku"))

    space.import_(hosting.parent)

    assert space.event(history["heroku"].id).statement == "We stay on Heroku"


def test_text_that_is_no_field_is_named_and_not_dropped(space, hosting):
    hosting.write_text(f"{hosting.read_text()}\nSome stray thought\n")

    assert "'Some stray thought' is no field" in space.import_(hosting.parent).problems[0]
    assert space.export(hosting.parent).kept == [hosting.name]


def test_the_index_stays_small(space, tmp_path):
    for number in range(170):
        space.record("Решение_" * 30, topic=f"Тема {number} " + "очень_длинная " * 15)

    space.export(tmp_path / "out")

    index = (tmp_path / "out/index.md").read_text()
    assert (len(index.encode()) < 25_000, max(map(len, index.splitlines())) < 150) == (True, True)


def test_a_whole_space_is_restored_with_its_history(memory, space, tmp_path):
    space.import_(EXAMPLES / "person.jsonl")
    space.dream(now="2030-01-01")
    space.export(tmp_path / "out", format="jsonl")
    copy, file = memory.space("copy"), tmp_path / "out/space.jsonl"

    copy.import_(tmp_path / "out")

    for verb in ("events", "threads", "history", "dreams"):
        assert getattr(copy, verb)() == getattr(space, verb)()
    assert [one.text for one in copy.review()] == [one.text for one in space.review()]
    assert copy.recall("piano") == space.recall("piano")
    with pytest.raises(InvalidInput, match="is not empty"):
        copy.import_(file)
    file.write_text("".join(file.read_text().splitlines(keepends=True)[:-3]))
    with pytest.raises(InvalidInput, match="cut short"):
        memory.space("third").import_(file)
    assert memory.spaces() == ["copy", "default"]
