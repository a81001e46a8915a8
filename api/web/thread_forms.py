"""Renaming, closing, merging and splitting threads."""

from litestar import Response
from litestar.datastructures import FormMultiDict
from litestar.di import NamedDependency
from litestar.params import FromPath

from whythread.api.web.rendering import WebRequest, go_to, space_url
from whythread.api.web.routing import accepts, shows, space_page
from whythread.threads import arranging, browse, requests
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


def _arrange_page(
    request: WebRequest, memory: Scope, thread: str, typed: FormMultiDict, error: str | None = None, status: int = 200
) -> Response[str]:
    timeline = browse.timeline(memory, thread)
    others = [other for other, _ in browse.overview(memory) if other.id != timeline.id]
    return space_page(
        request, memory, "arrange.html", status=status, thread=timeline, others=others, typed=typed, error=error
    )
