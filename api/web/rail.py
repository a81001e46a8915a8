"""The rail's one-line entries. A thread can have thousands, and a template takes ten times as long over each."""

from collections.abc import Callable
from datetime import datetime
from html import escape
from urllib.parse import urlencode

from markupsafe import Markup

from whythread.threads.views import Event


def line(event: Event, base: str, day: Callable[[datetime], str], may_edit: bool) -> Markup:
    """An attempt, an outcome or a note. `base` and `day` come escaped, and all that users wrote is escaped here."""
    id_, who = escape(event.id), escape(event.author or "")
    kind = event.kind.capitalize() + ", failed" * bool(event.failed)
    if event.evidence:
        cited = event.evidence[0]
        query = escape(urlencode({"id": cited.conversation, "message": cited.message, "event": event.id}))
        who = f'<a href="{base}/conversation?{query}#quoted">{who or "Quote"}</a>'
    elif who:
        who = f'<bdi class="quiet">{who}</bdi>'
    edit = f' <a href="{base}/events/{id_}/edit">Edit</a>' if may_edit else ""
    return Markup(
        f'<li id="{id_}" class="{event.kind}">'
        f'<a class="date" href="{base}/events/{id_}">{"Undated" if event.undated else day(event.happened_at)}</a>'
        f'<p class="line"><span class="kind {event.kind}">{kind}</span> '
        f"<bdi>{escape(event.statement)}</bdi> {who}{edit}</p></li>"
    )
