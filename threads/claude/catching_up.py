"""Lets a connected assistant read stored conversations, through the same checks as Claude's replies."""

from whythread.detectors.claude import extraction
from whythread.storage.records import ErrandRecord
from whythread.threads import reading, views
from whythread.threads.claude import applying, briefing
from whythread.threads.digests import digest
from whythread.threads.errors import Conflict, NotFound
from whythread.threads.scope import Scope

_KIND = "catch-up"


def next_unread(scope: Scope) -> views.Unread:
    """The oldest stretch that no large model has read. It is the same one until its findings are reported."""
    reading.catch_up(scope)
    with scope.reading() as transaction:
        queues = transaction.messages.queues(None)
        stretch = briefing.next_stretch(transaction, queues[0].conversation, None) if queues else None
    if stretch is None:
        return views.Unread(ticket=None, stretch=None, messages_left=0)
    brief = briefing.brief(scope, stretch)
    errand = ErrandRecord(id=digest(brief.ticket)[:10], kind=_KIND, ticket=brief.ticket.model_dump())
    with scope.writing() as transaction:
        transaction.errands.save([errand])
    return views.Unread(
        ticket=errand.id, stretch=dict(brief.prompt.data), messages_left=sum(q.messages for q in queues)
    )


def report(scope: Scope, ticket: str, reply: extraction.Reply) -> views.Findings:
    with scope.reading() as transaction:
        errand = next((one for one in transaction.errands.all() if (one.id, one.kind) == (ticket, _KIND)), None)
    if errand is None:
        raise NotFound(f"there is no open ticket {ticket!r}; ask for the next stretch")
    applied = applying.apply(scope, briefing.Ticket.model_validate(errand.ticket), reply, "assistant")
    with scope.writing() as transaction:
        transaction.errands.delete([ticket])
    if applied is None:
        raise Conflict("the stretch has changed, or was read, since it was given out; ask for the next stretch")
    return views.Findings(**vars(applied))
