"""Words that a dream has copied elsewhere go with their source."""

from tests.support import BILLING, chat, stored_text


def accept(space, kind):
    space.accept(*(one.number for one in space.dream().suggestions if one.kind == kind))


def test_a_note_on_a_failing_tool_goes_with_the_calls(space, home):
    for day in range(1, 6):
        calls = [{"name": "axolotl_upload", "input": {"file": day}, "error": "refused"}]
        space.add([chat(f"2025-01-0{day}", "assistant: Uploading.")[0] | {"tool_calls": calls}])
    accept(space, "failing_tool")
    assert "axolotl_upload" in space.events()[0].statement

    for day in range(1, 6):
        space.forget(conversation=f"2025-01-0{day}")

    assert "axolotl" not in stored_text(home)


def test_what_a_merge_copied_goes_with_its_author(space, history, home):
    space.record("Postgres it is", topic="Billing database", choice="postgres", rationale="my axolotl", author="Ira")
    accept(space, "merge_events")
    assert "axolotl" in space.event(history["postgres"].id).rationale

    space.forget("Ira")

    assert space.event(history["postgres"].id).rationale == "we need transactions"
    assert "axolotl" not in stored_text(home)


def test_a_reason_that_both_merged_events_gave_stays(space, history):
    reason = history["postgres"].rationale
    space.record("Postgres it is", topic="Billing database", choice="postgres", rationale=reason, author="Ira")
    accept(space, "merge_events")

    space.forget("Ira")

    assert space.event(history["postgres"].id).rationale == reason


def test_a_merge_does_not_make_a_detected_title_outlast_its_words(space, home):
    space.add(chat("2025-01-01", "We decided to feed the axolotl on worms instead of pellets, because it likes them."))
    space.add(chat("2025-02-01", f"Tom: {BILLING}"))
    feeding, billing = space.events()
    space.merge(billing.thread, into=feeding.thread, version=space.show(billing.thread).version)

    space.forget(conversation="2025-01-01")

    assert [thread.title for thread in space.threads() if thread.event_count] == ["Billing"]
    assert "axolotl" not in stored_text(home)
