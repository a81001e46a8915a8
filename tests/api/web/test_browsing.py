import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

HOSTILE = "<img src=x onerror=alert(1)></textarea></title>\"'{{7*7}}"


@pytest.mark.parametrize("script", [True, False])
def test_from_the_front_page_to_a_decision_and_its_successor(open_page, history, script):
    page = open_page("/", java_script_enabled=script)

    page.get_by_role("link", name="Background jobs").click()

    expect(page.locator(".holds")).to_contain_text("Background jobs move to Huey")
    expect(page.locator(".barred")).to_contain_text("too much configuration")
    old = page.locator(f"#{history['rq'].id}")
    expect(old.locator("s")).to_have_text("Background jobs run on RQ")
    expect(old).to_contain_text("Superseded")
    old.get_by_role("link", name="Background jobs move to Huey").click()
    expect(page.locator(":target")).to_contain_text("Supersedes")


def test_a_quote_opens_in_its_conversation_with_the_words_marked(open_page, detected):
    page = open_page(f"/spaces/default/events/{detected.id}")

    page.get_by_text("1 quote").click()
    page.locator(".quotes a").click()

    expect(page.locator("mark")).to_have_text(detected.evidence[0].quote)
    expect(page.locator(".talk")).to_contain_text("Good morning.")


def test_old_periods_unfold_in_place_level_by_level_or_all_at_once(open_page, diary):
    page = open_page("/spaces/default/threads/Health")
    first, last = (page.locator(f"#{note.id}") for note in (diary[0], diary[-1]))

    for summary in ("Year · 6 events", "Month · 3 events", "Week · 2 events"):
        expect(first).to_be_hidden()
        page.get_by_text(summary).first.click()
    expect(first).to_be_visible()
    expect(last).to_be_hidden()

    page.get_by_role("link", name="Unfold all").click()
    expect(last).to_be_visible()


def test_a_link_to_an_event_opens_its_fold_without_script(open_page, diary):
    page = open_page(f"/spaces/default/events/{diary[3].id}", java_script_enabled=False)

    expect(page.locator(f"#{diary[3].id}")).to_be_visible()
    expect(page.locator(f"#{diary[0].id}")).to_be_hidden()


def test_filters_and_as_of(open_page, history):
    page = open_page("/spaces/default/threads/Background jobs")

    page.get_by_label("As of").fill("2025-03-01")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".holds")).to_contain_text("run on RQ")

    page.get_by_label("Kind").select_option("note")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_text("There are no such events")).to_be_visible()


def test_dates_are_in_the_readers_zone_from_the_first_page_on(open_page, space):
    space.record("Ship it", topic="Releases", happened_at="2025-03-03T23:30:00Z")
    page = open_page("/spaces/default/threads/Releases", timezone_id="Asia/Tokyo")

    expect(page.locator(".date")).to_have_text("4 Mar 2025")
    page.reload()
    expect(page.locator(".date")).to_have_text("4 Mar 2025")


def test_asking_why_by_keyboard(open_page, history):
    page = open_page("/")

    page.get_by_label("Ask why").fill("Why don't we use MongoDB?")
    page.keyboard.press("Enter")
    expect(page.locator(".answer")).to_contain_text("reporting joins are painful")

    page.get_by_label("Ask why").fill("Why is the logo green?")
    page.keyboard.press("Enter")
    expect(page.locator(".answer")).to_contain_text("No decision on record")


def test_a_node_of_the_graph_leads_to_its_event(open_page, history):
    page = open_page("/spaces/default/threads/Background jobs/graph")
    expect(page.locator(".graph .link.supersedes")).to_have_count(1)

    page.locator(".node.option", has_text="Celery").click()

    expect(page.locator(":target")).to_contain_text("run on RQ")


def every_page(space, detected):
    first = space.record(
        HOSTILE,
        topic=HOSTILE.replace("/", ""),
        choice=HOSTILE,
        author=HOSTILE,
        happened_at="2020-01-01",
        revisit_if=f"in June {HOSTILE}",
    )
    space.record(
        "x" * 300,
        supersedes=[first.id],
        rejected=[{"option": HOSTILE, "reason": HOSTILE}],
        revisit_if=f"in June {HOSTILE}",
        happened_at="2020-02-01",
    )
    space.dream()
    base, thread = "/spaces/default", f"/spaces/default/threads/{first.thread}"
    conversation = f"{base}/conversation?id=2025-03-03&message=m2&event={detected.id}"
    yield from (
        "/",
        "/?q=Why+Postgres",
        "/spaces/empty",
        "/nothing",
        "/reference",
        conversation,
        f"{base}/events/{first.id}/edit",
    )
    yield from (thread + tail for tail in ("", "?unfold=all", "/graph", "/arrange"))
    yield from (base + tail for tail in ("/history", "/review", "/import", "/new-event"))


@pytest.mark.parametrize(("look", "width"), [("light", 1280), ("dark", 360)])
def test_every_page_fits_escapes_its_text_and_passes_axe(open_page, space, detected, look, width):
    page = open_page("/", color_scheme=look, viewport={"width": width, "height": 800})

    for path in every_page(space, detected):
        assert page.goto(path).status == (404 if path == "/nothing" else 200), path
        assert page.locator("main img").count() == 0, path
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        if path != "/reference" or look == "light":
            violations = Axe().run(page).response["violations"]
            assert [
                (v["id"], v["nodes"][0]["html"]) for v in violations if v["impact"] in ("serious", "critical")
            ] == [], path
