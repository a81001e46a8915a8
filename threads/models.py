"""Loads the local models when they are first needed, once per process."""

import threading
from dataclasses import dataclass
from pathlib import Path

import threadpoolctl

from whythread.detectors.confidence import load_judge
from whythread.detectors.encoder import Encoder
from whythread.detectors.encoder_files import EncoderUnavailable, prepared
from whythread.detectors.head import Head
from whythread.detectors.linking import Linker
from whythread.detectors.local import LocalDetector
from whythread.threads.errors import Unavailable
from whythread.threads.settings import Settings


@dataclass(frozen=True)
class Models:
    encoder: Encoder
    detector: LocalDetector
    linker: Linker


_loaded: dict[tuple[Path, Path | None], Models] = {}
_loading = threading.Lock()


def load_models(settings: Settings) -> Models:
    key = (settings.cache, settings.encoder_dir)
    with _loading:
        if key not in _loaded:
            try:
                encoder = Encoder(prepared(*key))
            except EncoderUnavailable as error:
                raise Unavailable(f"{error}. Stored messages wait, and are read once it is there") from error
            # Our products are small. BLAS threads would only spin against the encoder's, and slow both.
            threadpoolctl.threadpool_limits(1, "blas")
            _loaded[key] = Models(encoder, LocalDetector(encoder, Head(), load_judge()), Linker.load())
        return _loaded[key]
