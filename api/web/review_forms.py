"""Judging suggestions, and reverting changes."""

from litestar import Response
from litestar.datastructures import FormMultiDict
from litestar.di import NamedDependency

from whythread.api.http.access import caller_of
from whythread.api.web.rendering import WebRequest, go_to, space_url
from whythread.api.web.routing import accepts
from whythread.threads import history, requests
from whythread.threads.dreaming import dream, review
from whythread.threads.requests import parse
from whythread.threads.scope import Scope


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
