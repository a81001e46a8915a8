"""Fetches the encoder and prepares it, once per machine."""

import hashlib
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
# Stored with every vector. The suffix counts changes to the conversion, which change the vectors too.
ENCODER_ID = f"{REVISION[:12]}-1"

_CHECKPOINT, _TOKENIZER = "model.safetensors", "sentencepiece.bpe.model"
_CHECKPOINT_SHA256 = "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"


class EncoderUnavailable(Exception):
    """The encoder could be neither found nor fetched."""


@dataclass(frozen=True)
class EncoderFiles:
    folder: Path

    @property
    def graph(self) -> Path:
        return self.folder / "encoder.onnx"

    @property
    def table(self) -> Path:
        return self.folder / "tokens.npy"

    @property
    def tokenizer(self) -> Path:
        return self.folder / _TOKENIZER


def prepared(cache: Path, source: Path | None = None) -> EncoderFiles:
    """The converted encoder under `cache`, made first from the folder `source` or from the model hub."""
    files = EncoderFiles(cache / f"encoder-{ENCODER_ID}")
    if files.folder.is_dir():
        return files
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / "encoder.lock"):
            if not files.folder.is_dir():
                _convert(_checked(source) if source else _download(), files.folder)
    except OSError as error:
        raise EncoderUnavailable(f"the encoder could not be prepared in {cache}: {error}") from error
    return files


def _convert(source: Path, target: Path) -> None:
    from whythread.detectors.encoder_graph import convert

    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        staged = EncoderFiles(Path(scratch, "encoder"))
        staged.folder.mkdir()
        convert(source / _CHECKPOINT, staged.graph, staged.table)
        shutil.copyfile(source / _TOKENIZER, staged.tokenizer)
        staged.folder.rename(target)


def _checked(source: Path) -> Path:
    for name in (_CHECKPOINT, _TOKENIZER):
        if not (source / name).is_file():
            raise EncoderUnavailable(f"the encoder folder {source} has no {name}; copy it there from {MODEL}")
    with (source / _CHECKPOINT).open("rb") as checkpoint:
        if hashlib.file_digest(checkpoint, "sha256").hexdigest() != _CHECKPOINT_SHA256:
            raise EncoderUnavailable(f"{source / _CHECKPOINT} is not {MODEL} at revision {REVISION}")
    return source


def _download() -> Path:
    from huggingface_hub import hf_hub_download

    try:
        paths = [hf_hub_download(MODEL, name, revision=REVISION) for name in (_TOKENIZER, _CHECKPOINT)]
    except Exception as error:  # The hub client lets its HTTP library's own errors through.
        raise EncoderUnavailable(
            f"the encoder {MODEL} could not be downloaded from huggingface.co ({type(error).__name__}). "
            f"Try again online, or set WHYTHREAD_ENCODER_DIR to a folder with its {_CHECKPOINT} and {_TOKENIZER}"
        ) from error
    return Path(paths[0]).parent
