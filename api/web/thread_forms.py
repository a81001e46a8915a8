"""Arranging threads, importing a chat, reviewing, and reverting."""

import tempfile
from pathlib import Path

from litestar import Response
from litestar.datastructures import FormMultiDict, UploadFile
from litestar.di import NamedDependency
from litestar.params import FromPath

from whythread.api.http.access import caller_of
from whythread.api.importers.importing import store_files
from whythread.api.importers.source import Hints
from whythread.api.web.rendering import WebRequest, go_to, space_url
from whythread.api.web.routing import accepts, shows, space_page
from whythread.threads import arranging, browse, history, intake, requests
from whythread.threads.dreaming import dream, review
from whythread.threads.errors import Conflict, InvalidInput, NotFound
from whythread.threads.requests import parse
from whythread.threads.scope import Scope


@shows("/spaces/{space:str}/threads/{thread:str}/arrange", needs="review")
def arrange(request: WebRequest, memory: NamedDependency[Scope], thread: FromPath[str]) -> Response[str]:
    return _arrange_page(request, memory, thread, FormMultiDict())


@accepts("/spaces/{space:str}/threads/{thread:str}/arrange", needs="review")
def save_arrangement(
    request: WebRequest, memory: NamedDependency[Scope], thread: FromPath[str], form: NamedDependency[FormMultiDict]
) -> Response[str]:
    def given(*names: str) -> dict[str, object]:
        return {name: form[name] for name in ("version", *names) if name in form}

    try:
        if "into" in form:
            saved = arranging.merge(memory, thread, parse(requests.Merge, given("into")))
        elif "new_title" in form:
            moved = {"title": form["new_title"], "events": form.getall("events", [])}
            saved = arranging.split(memory, thread, parse(requests.Split, given() | moved))
        else:
            saved = arranging.edit_thread(memory, thread, parse(requests.ThreadEdit, given("title", "status")))
    except Conflict:
        now = browse.timeline(memory, thread)
        told = f"Someone changed this thread meanwhile: it is now “{now.title}”, {now.status}. Your text is kept"
        return _arrange_page(request, memory, thread, form, told, 409)
    except (InvalidInput, NotFound) as error:
        return _arrange_page(request, memory, thread, form, str(error), 400)
    return go_to(f"{space_url(memory.space)}/threads/{saved.id}")


@shows("/spaces/{space:str}/import", needs="write")
def import_form(request: WebRequest, memory: NamedDependency[Scope]) -> Response[str]:
    return space_page(request, memory, "import.html", error=None, typed={})


@accepts("/spaces/{space:str}/import", needs="write")
def import_chat(
    request: WebRequest, memory: NamedDependency[Scope], form: NamedDependency[FormMultiDict]
) -> Response[str]:
    """The messages are stored at once. The worker reads them while the page shows its progress."""
    upload = form.get("file")
    content = upload.file.read() if isinstance(upload, UploadFile) else b""
    try:
        intake.require_room(memory)
        if not content and not str(form.get("text", "")).strip():
            raise InvalidInput("choose a file, or paste a chat")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "upload" if content else "pasted")
            path.write_bytes(content or str(form["text"]).encode())
            given = {name: form[name] for name in ("date", "date_order") if form.get(name)}
            stored = store_files(memory, [path], parse(Hints, given))
    except InvalidInput as error:
        return space_page(request, memory, "import.html", status=400, error=str(error), typed=form)
    return go_to(
        space_url(memory.space), imported=stored.batch or "nothing new", total=stored.accepted, skipped=stored.skipped
    )


@accepts("/spaces/{space:str}/revert", needs="review")
def revert(request: WebRequest, memory: NamedDependency[Scope], form: NamedDependency[FormMultiDict]) -> Response[str]:
    history.revert(memory, str(form.get("change", "")), as_admin=caller_of(request.scope).may("admin", memory.space))
    thread = str(form.get("thread", ""))
    return go_to(space_url(memory.space) + (f"/threads/{thread}" if thread.isalnum() else "/history"))


@accepts("/spaces/{space:str}/review", needs="review")
def judge_suggestions(memory: NamedDependency[Scope], form: NamedDependency[FormMultiDict]) -> Response[str]:
    if "dream" in form:
        dream.dream(memory, requests.DreamRequest())
    elif "accept" in form:
        review.accept(memory, parse(requests.Numbers, {"numbers": [form["accept"]]}).numbers)
    elif numbers := form.getall("decline", []) or form.getall("ticked", []):
        review.decline(memory, parse(requests.Numbers, {"numbers": numbers}).numbers)
    return go_to(f"{space_url(memory.space)}/review")


def _arrange_page(
    request: WebRequest, memory: Scope, thread: str, typed: FormMultiDict, error: str | None = None, status: int = 200
) -> Response[str]:
    timeline = browse.timeline(memory, thread)
    others = [other for other, _ in browse.overview(memory) if other.id != timeline.id]
    return space_page(
        request, memory, "arrange.html", status=status, thread=timeline, others=others, typed=typed, error=error
    )
