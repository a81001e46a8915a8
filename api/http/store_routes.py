"""The routes that belong to no one space."""

from typing import Any

from litestar import Request, Response, get
from litestar.datastructures import State
from litestar.params import JSONBody

from whythread.api.http import access
from whythread.api.http.guards import refuse_unknown_parameters
from whythread.api.http.metrics import MEDIA_TYPE, Metrics
from whythread.api.http.routing import route
from whythread.threads import recall, requests, views
from whythread.threads.worker import Worker


@get("/health", sync_to_thread=True, needs="nothing")
def health(request: Request[Any, Any, Any], state: State) -> views.Health:
    """200 once the service is ready. `problems` says, to one who has a key, what it cannot do for now and why."""
    worker: Worker = state.worker
    found = worker.health()
    return found if access.caller_of(request.scope).roles else found.model_copy(update={"problems": [], "backlog": 0})


@get("/metrics", include_in_schema=False, sync_to_thread=True, needs="a key")
def metrics(state: State) -> Response[bytes]:
    measured: Metrics = state.metrics
    return Response(measured.render(), media_type=MEDIA_TYPE)


@get("/openapi.json", include_in_schema=False, sync_to_thread=True, needs="a key")
def openapi_document(request: Request[Any, Any, Any]) -> dict[str, Any]:
    return request.app.openapi_schema.to_schema()


@route("GET", "/v1/spaces", needs="a key")
def list_spaces(request: Request[Any, Any, Any]) -> views.Page[str]:
    """The names of the spaces that the key can see."""
    return views.Page(items=access.visible_spaces(request.scope), next=None)


@route("POST", "/v1/recall", needs="a key", guards=[refuse_unknown_parameters])
def recall_jointly(request: Request[Any, Any, Any], data: JSONBody[requests.JointQuestion]) -> views.JointRecall:
    """Recall from several spaces at once. Each result names its space."""
    return recall.jointly(access.scopes_for(request.scope, data.spaces, source="http"), data)
