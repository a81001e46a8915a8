"""Signing in with a key, and out again."""

import re

from litestar import Response
from litestar.datastructures import Cookie, FormMultiDict
from litestar.di import NamedDependency

from whythread.api.http.access import VISIT_COOKIE, core_of
from whythread.api.web.rendering import WebRequest, go_to, page
from whythread.api.web.routing import accepts
from whythread.threads import keys
from whythread.threads.errors import Unidentified

# A second slash, or a backslash, would lead to another site.
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")


@accepts("/sign-in", needs="nothing")
def sign_in(request: WebRequest, form: NamedDependency[FormMultiDict]) -> Response[str]:
    wanted = str(form.get("next", ""))
    try:
        token = keys.sign_in(core_of(request.scope), str(form.get("key", "")).strip())
    except Unidentified as error:
        return page(request, "sign_in.html", status=401, space=None, next=wanted, error=str(error))
    reply = go_to(wanted if _OWN_PATH.fullmatch(wanted) else "/")
    is_secure, age = request.scope["scheme"] == "https", int(keys.VISIT.total_seconds())
    reply.set_cookie(
        Cookie(key=VISIT_COOKIE, value=token, httponly=True, samesite="lax", secure=is_secure, max_age=age)
    )
    return reply


@accepts("/sign-out", needs="nothing")
def sign_out(request: WebRequest, form: NamedDependency[FormMultiDict]) -> Response[str]:
    keys.sign_out(core_of(request.scope), request.cookies.get(VISIT_COOKIE, ""))
    reply = go_to("/")
    reply.delete_cookie(VISIT_COOKIE)
    return reply
