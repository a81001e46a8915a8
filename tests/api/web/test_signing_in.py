import pytest

from tests.support import make_key, run


def sign_in(page, key):
    page.get_by_label("Your key").fill(key)
    page.get_by_role("button", name="Sign in").click()


def test_a_reader_signs_in_where_they_were_and_is_offered_no_edits(open_page, history):
    key = make_key("Noor", read="default")
    page = open_page(f"/spaces/default/threads/{history['rq'].thread}?kind=decision")

    sign_in(page, "wt_wrong")
    assert "unknown" in page.get_by_role("alert").inner_text()
    sign_in(page, key)

    assert (page.locator("h1").inner_text(), page.url.endswith("?kind=decision")) == ("Background jobs", True)
    assert page.get_by_role("link", name="Edit").count() == 0
    assert key not in str(page.context.cookies())


@pytest.mark.parametrize("ending", ["signing out", "revoking"])
def test_an_edit_names_the_key_and_the_visit_ends(open_page, history, space, ending):
    key = make_key("Noor", write="default")
    page = open_page(f"/spaces/default/threads/{history['heroku'].thread}")
    sign_in(page, key)
    page.get_by_role("button", name="Not a decision").click()
    cookies = page.context.cookies()

    page.get_by_role("button", name="Sign out").click() if ending == "signing out" else run("keys", "revoke", "Noor")
    page.context.add_cookies(cookies)
    page.goto("/")

    assert space.history()[0].who == "Noor"
    assert page.locator("h1").inner_text() == "Sign in"


@pytest.mark.parametrize("wanted", ["//elsewhere.example", "/\\elsewhere.example", "https://elsewhere.example"])
def test_signing_in_leads_to_no_other_site(service, wanted):
    key = make_key("Noor", read="default")
    service.http.get("/")

    reply = service.http.post(
        "/sign-in", data={"token": service.http.cookies["whythread_form"], "key": key, "next": wanted}
    )

    assert reply.headers["location"] == "/"
    assert service.http.get("/v1/spaces").status_code == 401, "a cookie opens only pages"
