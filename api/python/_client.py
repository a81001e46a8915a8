"""The Python door to a service elsewhere. Its verbs are those of `Space`, which documents them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Self, TypeVar, Unpack
from urllib.parse import quote

import httpx2
import pydantic_core
from pydantic import BaseModel

from whythread._arguments import (
    EditFields,
    EventFilters,
    ForgetOptions,
    PreferenceFields,
    RecallOptions,
    RecordFields,
    SuggestionStatus,
    When,
    every,
)
from whythread.api.locating import DEFAULT_PORT
from whythread.threads import views
from whythread.threads.errors import Conflict, Denied, InvalidInput, NotFound, Unavailable, WhythreadError
from whythread.threads.views import Page

V = TypeVar("V", bound=BaseModel)

_ERRORS: dict[int, type[WhythreadError]] = {
    400: InvalidInput,
    401: Denied,
    403: Denied,
    413: InvalidInput,
    404: NotFound,
    409: Conflict,
}


class Client:
    """A running `whythread serve`. Where it needs a `key`, the default is `WHYTHREAD_KEY`."""

    def __init__(
        self, url: str = f"http://127.0.0.1:{DEFAULT_PORT}", *, key: str | None = None, timeout: float = 300
    ) -> None:
        key = (key or os.environ.get("WHYTHREAD_KEY") or "").strip()
        if not (key.isascii() and key.isprintable()):
            raise InvalidInput("the key has characters that no key has")
        is_local = httpx2.URL(url).host in ("127.0.0.1", "localhost", "::1")
        self._http = httpx2.Client(
            base_url=url,
            headers={"content-type": "application/json"} | ({"authorization": f"Bearer {key}"} if key else {}),
            timeout=timeout,
            trust_env=not is_local,
            verify=url.startswith("https:"),  # Loading certificates takes longer than a recall does.
        )

    def space(self, name: str = "default") -> "RemoteSpace":
        return RemoteSpace(self._http, name)

    def spaces(self) -> list[str]:
        return _call(self._http, "GET", "/v1/spaces", Page[str]).items

    def recall(
        self, query: str, *, spaces: Sequence[str] | None = None, **options: Unpack[RecallOptions]
    ) -> views.JointRecall:
        body = pydantic_core.to_json({"query": query, "spaces": spaces, **options})
        return _call(self._http, "POST", "/v1/recall", views.JointRecall, content=body)

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class RemoteSpace:
    def __init__(self, http: httpx2.Client, name: str) -> None:
        self._http, self._base = http, f"/v1/spaces/{_step(name)}"

    def add(self, messages: Iterable[Mapping[str, Any]], *, wait: bool = True) -> views.Receipt:
        return self._post("messages?wait=true" if wait else "messages", views.Receipt, messages=list(messages))

    def flush(self) -> views.Reread:
        return self._post("flush", views.Reread)

    def estimate(self) -> views.Estimate:
        return self._get("reread", views.Estimate)

    def reread(self) -> views.Reread:
        return self._post("reread", views.Reread)

    def usage(self) -> views.Usage:
        return self._get("usage", views.Usage)

    def threads(self, *, status: views.ThreadStatus | None = None) -> list[views.Thread]:
        return every(lambda page: self._get("threads", Page[views.Thread], status=status, **page))

    def show(self, thread: str, *, as_of: When | None = None) -> views.Timeline:
        return self._get(f"threads/{self._thread(thread)}", views.Timeline, as_of=as_of)

    def events(self, **filters: Unpack[EventFilters]) -> list[views.Event]:
        return every(lambda page: self._get("events", Page[views.Event], **filters, **page))

    def event(self, event: str) -> views.Event:
        return self._get(f"events/{_step(event)}", views.Event)

    def messages(self, conversation: str) -> list[views.Message]:
        return every(lambda page: self._get("messages", Page[views.Message], conversation=conversation, **page))

    def recall(self, query: str, **options: Unpack[RecallOptions]) -> views.Recall:
        return self._post("recall", views.Recall, query=query, **options)

    why = recall

    def check(self, text: str, *, judge: bool = False) -> views.Check:
        return self._post("check", views.Check, text=text, judge=judge)

    def chain(self, event: str) -> list[views.Event]:
        return self._get(f"events/{_step(event)}/chain", Page[views.Event]).items

    def dependents(self, event: str) -> list[views.Event]:
        return self._get(f"events/{_step(event)}/dependents", Page[views.Event]).items

    def objections(self, option: str) -> list[views.Objection]:
        return self._get("objections", Page[views.Objection], option=option).items

    def graph(self, thread: str | None = None) -> views.Graph:
        return self._get("graph", views.Graph, thread=thread)

    def record(self, statement: str, **fields: Unpack[RecordFields]) -> views.Event:
        return self._post("events", views.Event, statement=statement, **fields)

    def edit(self, event: str, *, version: int, **fields: Unpack[EditFields]) -> views.Event:
        return self._patch(f"events/{_step(event)}", views.Event, version=version, **fields)

    def open_thread(self, title: str) -> views.Thread:
        return self._post("threads", views.Thread, title=title)

    def edit_thread(
        self, thread: str, *, version: int, title: str | None = None, status: Literal["open", "closed"] | None = None
    ) -> views.Thread:
        return self._patch(f"threads/{self._thread(thread)}", views.Thread, version=version, title=title, status=status)

    def merge(self, thread: str, *, version: int, into: str) -> views.Thread:
        return self._post(f"threads/{self._thread(thread)}/merge", views.Thread, version=version, into=into)

    def split(self, thread: str, *, version: int, events: Iterable[str], title: str) -> views.Thread:
        return self._post(
            f"threads/{self._thread(thread)}/split", views.Thread, version=version, events=list(events), title=title
        )

    def dream(self, *, now: When | None = None, dry_run: bool = False) -> views.DreamReport:
        return self._post("dreams", views.DreamReport, now=now, dry_run=dry_run)

    def review(self, *, status: SuggestionStatus | None = "pending") -> list[views.Suggestion]:
        return every(lambda page: self._get("suggestions", Page[views.Suggestion], status=status, **page))

    def accept(self, *numbers: int) -> list[views.Suggestion]:
        return self._post("suggestions/accept", Page[views.Suggestion], numbers=numbers).items

    def decline(self, *numbers: int) -> list[views.Suggestion]:
        return self._post("suggestions/decline", Page[views.Suggestion], numbers=numbers).items

    def preferences(self) -> views.Preferences:
        return self._get("preferences", views.Preferences)

    def prefer(self, *, version: int, **fields: Unpack[PreferenceFields]) -> views.Preferences:
        return self._patch("preferences", views.Preferences, version=version, **fields)

    def end_task(self) -> views.Preferences:
        return self._post("end-task", views.Preferences)

    def dreams(self, *, limit: int = 20) -> list[views.DreamReport]:
        return every(lambda page: self._get("dreams", Page[views.DreamReport], **page), limit)

    def history(self, *, limit: int = 50, batch: str | None = None) -> list[views.Change]:
        return every(lambda page: self._get("changes", Page[views.Change], batch=batch, **page), limit)

    def revert(self, change: str) -> views.Reverted:
        return self._post(f"changes/{_step(change)}/revert?wait=true", views.Reverted)

    def forget(self, person: str | None = None, **what: Unpack[ForgetOptions]) -> views.Forgotten:
        return self._post("forget?wait=true", views.Forgotten, person=person, **what)

    def readmit(self, person: str) -> views.Change:
        return self._post("readmit", views.Change, person=person)

    def _thread(self, name: str) -> str:
        """A path cannot carry a title such as "CI/CD", so that is looked up first."""
        if "/" in name:
            name = next((thread.id for thread in self.threads() if thread.title.casefold() == name.casefold()), name)
        return _step(name)

    def _get(self, path: str, reply: type[V], /, **query: Any) -> V:
        given = pydantic_core.to_jsonable_python({name: value for name, value in query.items() if value is not None})
        return _call(self._http, "GET", f"{self._base}/{path}", reply, params=given)

    def _post(self, path: str, reply: type[V], /, **body: Any) -> V:
        return _call(self._http, "POST", f"{self._base}/{path}", reply, content=pydantic_core.to_json(body))

    def _patch(self, path: str, reply: type[V], /, **body: Any) -> V:
        return _call(self._http, "PATCH", f"{self._base}/{path}", reply, content=pydantic_core.to_json(body))


def _call(http: httpx2.Client, method: str, path: str, reply: type[V], **options: Any) -> V:
    try:
        response = http.request(method, path, **options)
    except httpx2.HTTPError as error:
        raise Unavailable(f"the service at {http.base_url} cannot be reached: {error}") from error
    if response.is_success:
        return reply.model_validate_json(response.content)
    is_ours = response.headers.get("content-type", "").startswith("application/problem+json")
    detail = response.json()["detail"] if is_ours else f"{http.base_url} answered {response.status_code}"
    raise _ERRORS.get(response.status_code, Unavailable)(detail)


def _step(name: str) -> str:
    """One step of a path. What would lead elsewhere names nothing."""
    if "/" in name or not name.strip("."):
        raise NotFound(f"nothing is named {name!r}")
    return quote(name, safe="")
