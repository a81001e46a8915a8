"""Backs a live store up, and restores one. A backup is itself a store, in one SQLite file."""

import contextlib
import tempfile
from pathlib import Path

from whythread.storage.store import Store
from whythread.threads import views
from whythread.threads.errors import InvalidInput, Unavailable
from whythread.threads.scope import Core, explained


def back_up(core: Core, path: Path) -> views.Copied:
    """The file appears only once it is whole."""
    if path.exists():
        raise InvalidInput(f"{path} exists, and is not overwritten; name a new file")
    try:
        with explained(), tempfile.TemporaryDirectory(dir=path.parent) as folder:
            with contextlib.closing(Store.open(Path(folder))) as copy:
                rows = core.store.copy_to(copy)
            Path(copy.database.name).rename(path)
    except OSError as error:
        raise Unavailable(f"{path} cannot be written: {error.strerror}") from None
    return views.Copied.model_validate(rows)


def restore(core: Core, path: Path) -> views.Copied:
    """Into an empty store. The file may be a backup or a store in use, of an older format too, and is left as it is."""
    if not path.is_file():
        raise InvalidInput(f"there is no file {path}")
    with explained(), Store.copy_of(path) as source:
        return views.Copied.model_validate(source.copy_to(core.store))
