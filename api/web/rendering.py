"""Renders a page: the template's shared context, the security headers, and the token that its forms carry."""

import functools
import secrets
from collections.abc import Callable
from datetime import datetime, tzinfo
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import jinja2
from litestar import Request, Response
from litestar.datastructures import Cookie
from litestar.response import Redirect
from markupsafe import Markup

from whythread.api.http.access import caller_of
from whythread.api.web.rail import line
from whythread.detectors.prose import count, shorten
from whythread.threads.folding import Fold

WebRequest = Request[Any, Any, Any]

FORM_COOKIE = "whythread_form"
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def page(
    request: WebRequest, template: str, *, status: int = 200, headers: dict[str, str] | None = None, **context: Any
) -> Response[str]:
    token = request.cookies.get(FORM_COOKIE) or secrets.token_urlsafe(24)
    zone, space = zone_of(request), context.get("space")
    shared = {"token": token, "zone": zone or "", "day": _day_in(zone), "base": space and Markup(space_url(space))}
    shared["signed_in_as"] = caller_of(request.scope).name
    html = _environment().get_template(template).render(shared | context)
    cookie = Cookie(key=FORM_COOKIE, value=token, httponly=True, samesite="lax")
    return Response(
        html, status_code=status, media_type="text/html", headers=HEADERS | (headers or {}), cookies=[cookie]
    )


def go_to(url: str, anchor: str = "", **query: object) -> Redirect:
    given = urlencode({name: value for name, value in query.items() if value})
    return Redirect(url + (f"?{given}" if given else "") + (f"#{anchor}" if anchor else ""), status_code=303)


def space_url(space: str) -> str:
    return f"/spaces/{quote(space, safe='')}"


def zone_of(request: WebRequest) -> tzinfo | None:
    """The reader's time zone, which the page's script leaves in a cookie. None stands for this machine's."""
    try:
        return ZoneInfo(request.cookies.get("whythread_zone", ""))
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return None


def _day_in(zone: tzinfo | None) -> Callable[..., Markup]:
    def day(moment: datetime, clock: bool = False) -> Markup:
        local = moment.astimezone(zone)
        shown = f"{local.day} {_MONTHS[local.month - 1]} {local.year}" + (f", {local:%H:%M}" if clock else "")
        return Markup(f'<time datetime="{moment.isoformat()}"{" data-clock" * clock}>{shown}</time>')

    return day


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"shorten": shorten, "count": count, "line": line}
    environment.tests["fold"] = lambda item: type(item) is Fold
    environment.globals["space_url"] = space_url
    return environment
