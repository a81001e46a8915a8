"""What a space asks of the dream."""

from whythread.storage.records import PreferencesRecord
from whythread.storage.transaction import Transaction
from whythread.threads import views
from whythread.threads.editing import require_version
from whythread.threads.ledger import Ledger
from whythread.threads.requests import PreferencesEdit
from whythread.threads.scope import Scope

_NONE_YET = PreferencesRecord(id="space", values={})


def of(ledger: Ledger) -> views.Preferences:
    return _view(_stored(ledger))


def from_store(transaction: Transaction) -> views.Preferences:
    """Without loading the space's ledger."""
    return _view(next(iter(transaction.entities.all(PreferencesRecord)), _NONE_YET))


def changed_since(ledger: Ledger, revision: int) -> bool:
    return _stored(ledger).revision > revision


def edit(scope: Scope, wanted: PreferencesEdit) -> views.Preferences:
    with scope.editing("change the preferences") as draft:
        stored = _stored(draft)
        require_version(stored, wanted.version)
        draft.put(stored.but(values=stored.values | wanted.model_dump(exclude_unset=True, exclude={"version"})))
    return of(draft)


def _view(stored: PreferencesRecord) -> views.Preferences:
    return views.Preferences(version=stored.version, **stored.values)


def _stored(ledger: Ledger) -> PreferencesRecord:
    return ledger.all(PreferencesRecord).get(_NONE_YET.id, _NONE_YET)
