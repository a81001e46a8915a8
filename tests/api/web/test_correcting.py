from playwright.sync_api import expect

from tests.support import BILLING, chat
from whythread.threads import placing


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_editing_a_field_and_reverting_it(open_page, space, detected):
    page = open_page(f"/spaces/default/events/{detected.id}")

    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Why").fill("auditors insist")
    button(page, "Save").click()
    expect(page.locator(":target")).to_contain_text("auditors insist")
    assert space.event(detected.id).happened_at == detected.happened_at

    page.get_by_role("link", name="History").click()
    latest = page.locator(".entries > li").first
    expect(latest.locator("del")).to_have_text(detected.rationale)
    expect(latest.locator("ins")).to_have_text("auditors insist")
    latest.get_by_role("button").click()
    expect(page.get_by_text("Reverted by")).to_be_visible()
    assert space.event(detected.id).rationale == detected.rationale


def test_an_edit_that_lost_a_race_shows_both_texts_and_keeps_what_was_typed(open_page, space, detected):
    page = open_page(f"/spaces/default/events/{detected.id}/edit")
    page.get_by_label("Why").fill("mine")
    space.edit(detected.id, version=detected.version, rationale="theirs", revisit_if="in a year")

    button(page, "Save").click()

    expect(page.get_by_role("alert")).to_contain_text("Someone changed this event")
    expect(page.get_by_label("Why")).to_have_value("mine")
    expect(page.locator(".theirs").first).to_contain_text("theirs")
    button(page, "Save").click()
    expect(page.locator(":target")).to_contain_text("mine")
    assert space.event(detected.id).revisit_if == "in a year"


def test_not_a_decision_is_one_click_and_can_be_undone(open_page, detected):
    page = open_page(f"/spaces/default/events/{detected.id}")

    button(page, "Not a decision").click()
    expect(page.locator(".card")).to_have_count(0)

    button(page, "Undo").click()
    expect(page.locator(".card")).to_have_count(1)


def test_adding_an_event_that_supersedes_and_moving_it(open_page, space, history):
    page = open_page("/spaces/default/threads/Hosting")

    page.get_by_role("link", name="Add an event").click()
    page.get_by_label("Statement").fill("We move to Hetzner")
    page.get_by_label("Ruled out").fill("AWS: too dear")
    page.get_by_label("We host on Heroku").check()
    button(page, "Save").click()
    expect(page.locator(".holds")).to_have_text("Holds now We move to Hetzner")

    page.locator(":target").get_by_role("link", name="Move").click()
    page.locator("#thread").select_option(label="Analytics")
    button(page, "Save").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Analytics")
    assert space.event(history["heroku"].id).status == "superseded"


def test_renaming_splitting_merging_and_closing(open_page, space, history):
    page = open_page("/spaces/default/threads/Billing database/arrange")

    def then(name):
        button(page, name).click()
        page.get_by_role("link", name="Arrange", exact=True).click()

    page.get_by_label("Title", exact=True).fill("Database")
    then("Rename")
    page.get_by_label("PgBouncer").check()
    page.get_by_label("The new thread").fill("Pooling")
    then("Split")
    page.get_by_label("Move all of its events into").select_option(label="Hosting")
    then("Merge")
    then("Close the thread")

    told = {thread.title: (thread.event_count, thread.status) for thread in space.threads()}
    assert (told["Database"], told["Hosting"]) == ((1, "open"), (2, "closed"))


def test_an_empty_space_takes_a_pasted_or_dropped_chat(open_page):
    page = open_page("/")
    page.get_by_label("Paste a chat").fill("no speakers here")
    button(page, "Find the decisions").click()
    expect(page.get_by_role("alert")).to_contain_text("no known format")
    expect(page.get_by_label("Paste a chat")).to_have_value("no speakers here")

    make = "text => { const data = new DataTransfer(); data.items.add(new File([text], 'chat.txt')); return data }"
    page.locator(".drop").dispatch_event("drop", {"dataTransfer": page.evaluate_handle(make, f"Ira: {BILLING}")})

    expect(page.get_by_role("link", name="Billing")).to_be_visible(timeout=60_000)
    expect(button(page, "Undo the import")).to_be_visible()


def test_the_inbox_shows_a_diff_accepts_one_and_declines_many(open_page, space):
    for topic in ("Hosting", "Hiring", "Pricing"):
        space.record(f"{topic} stays as it is", topic=topic, revisit_if="in June", happened_at="2020-01-01")
    page = open_page("/spaces/default/review")
    button(page, "Dream now").click()

    page.get_by_text("What accepting changes").first.click()
    expect(page.get_by_text("Event added").first).to_be_visible()
    button(page, "Accept 1").click()
    expect(page.get_by_role("checkbox")).to_have_count(2)
    for box in page.get_by_role("checkbox").all():
        box.check()
    button(page, "Decline the ticked").click()

    expect(page.get_by_text("There is nothing to review")).to_be_visible()
    assert [one.status for one in space.review(status=None)] == ["accepted", "declined", "declined"]


def test_a_form_without_our_token_is_refused(service, space, detected):
    path, verdict = f"/spaces/default/events/{detected.id}/verdict", {"verdict": f"retract {detected.version}"}

    assert service.http.post(path, data=verdict).status_code == 403
    assert "default-src 'none'" in service.http.get("/").headers["content-security-policy"]
    assert service.http.post(path, data=verdict | {"token": "guess"}).status_code == 403
    assert space.events() == [detected]


def test_a_doubtful_finding_is_confirmed_in_one_click(open_page, space, monkeypatch):
    monkeypatch.setattr(placing, "SURE", 1.1)
    space.add(chat("2025-03-03", BILLING))
    page = open_page(f"/spaces/default/threads/{space.events()[0].thread}")
    assert page.get_by_text("Unconfirmed").is_visible()

    page.get_by_role("button", name="Confirm").click()

    assert (space.events()[0].confirmed, page.get_by_text("Unconfirmed").count()) == (True, 0)
