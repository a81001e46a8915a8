"""The one mapping from errors to HTTP: RFC 9457 problem details."""

import logging
from http import HTTPStatus
from typing import Any

from litestar import Request, Response
from litestar.exceptions import HTTPException, ValidationException
from pydantic import BaseModel

from whythread.threads import limits
from whythread.threads.errors import (
    Busy,
    Conflict,
    Denied,
    InvalidInput,
    NotFound,
    Unavailable,
    Unidentified,
    describe,
    trace,
)

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
# The first that fits counts.
STATUSES: dict[type[Exception], int] = {
    InvalidInput: 400,
    Unidentified: 401,
    Denied: 403,
    NotFound: 404,
    Conflict: 409,
    Busy: 429,
    Unavailable: 503,
}


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


def problem_of(error: Exception) -> Problem:
    status, detail = _explain(error)
    return Problem(title=HTTPStatus(status).phrase, status=status, detail=detail)


def respond(_: Request[Any, Any, Any], error: Exception) -> Response[Problem]:
    problem = problem_of(error)
    return Response(problem, status_code=problem.status, media_type=MEDIA_TYPE, headers=headers_for(error))


def headers_for(error: Exception) -> dict[str, str]:
    if isinstance(error, Busy):
        return {"Retry-After": str(error.retry_after)}
    return {"WWW-Authenticate": "Bearer"} if isinstance(error, Unidentified) else getattr(error, "headers", None) or {}


def _explain(error: Exception) -> tuple[int, str]:
    if status := next((status for kind, status in STATUSES.items() if isinstance(error, kind)), None):
        return status, str(error)
    if isinstance(error, ValidationException) and isinstance(error.extra, list):
        return 400, describe(_fault(fault) for fault in error.extra)
    if isinstance(error, RecursionError):
        return 400, f"the body is nested more than {limits.NESTING} levels deep"
    if isinstance(error, HTTPException) and error.status_code == 413:
        return 413, f"the body is over the limit of {limits.BODY_BYTES // 2**20} MB; send it in parts"
    if isinstance(error, HTTPException) and error.status_code < 500:
        return error.status_code, error.detail
    log.error("a request failed: %s", trace(error))
    return 500, "an internal error; the service's log has its place"


def _fault(fault: dict[str, str]) -> dict[str, Any]:
    steps = [int(step) if step.isdecimal() else step for step in fault.get("key", "").split(".") if step]
    kind = "extra_forbidden" if fault["message"].startswith("Extra inputs") else ""
    return {"loc": ["body"] if steps in ([], ["data"]) else steps, "type": kind, "msg": fault["message"]}
