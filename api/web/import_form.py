"""Importing a chat that is uploaded or pasted."""

import re
import tempfile
from pathlib import Path

from litestar import Response
from litestar.datastructures import FormMultiDict, UploadFile
from litestar.di import NamedDependency

from whythread.api.importers.importing import store_upload
from whythread.api.importers.source import Hints
from whythread.api.web.rendering import WebRequest, go_to, space_url
from whythread.api.web.routing import accepts, shows, space_page
from whythread.threads import intake
from whythread.threads.errors import InvalidInput
from whythread.threads.requests import parse
from whythread.threads.scope import Scope


@shows("/spaces/{space:str}/import", needs="write")
def import_form(request: WebRequest, memory: NamedDependency[Scope]) -> Response[str]:
    return space_page(request, memory, "import.html", error=None, typed={})


@accepts("/spaces/{space:str}/import", needs="write")
def import_chat(
    request: WebRequest, memory: NamedDependency[Scope], form: NamedDependency[FormMultiDict]
) -> Response[str]:
    """The messages are stored at once. The worker reads them while the page shows its progress."""
    upload = form.get("file")
    content = upload.file.read() if isinstance(upload, UploadFile) else b""
    try:
        intake.require_room(memory)
        if not content and not str(form.get("text", "")).strip():
            raise InvalidInput("choose a file, or paste a chat")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, _file_name(upload) if content else "pasted")
            path.write_bytes(content or str(form["text"]).encode())
            given = {name: form[name] for name in ("date", "date_order") if form.get(name)}
            stored = store_upload(memory, path, parse(Hints, given))
    except InvalidInput as error:
        return space_page(request, memory, "import.html", status=400, error=str(error), typed=form)
    return go_to(
        space_url(memory.space), imported=stored.batch or "nothing new", total=stored.accepted, skipped=stored.skipped
    )


def _file_name(upload: object) -> str:
    """Some formats are known again by their file's name, so it is kept as far as is safe."""
    given = upload.filename if isinstance(upload, UploadFile) else ""
    return re.sub(r"[^\w .()+,-]", "_", given).lstrip(".-")[-60:] or "upload"
