"""The encoder, with what it has encoded kept on disk: that takes minutes, and never changes."""

import os
import pickle
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from whythread.detectors.encoder import Encoded, Encoder
from whythread.detectors.encoder_files import ENCODER_ID, prepared
from whythread.threads.settings import Settings

CACHE = Path(__file__).with_name("cache")


class KeepingEncoder(Encoder):
    def __init__(self) -> None:
        settings = Settings.from_environment()
        super().__init__(prepared(settings.cache, settings.encoder_dir))
        self._kept: dict[str, Encoded] = {}
        for path in sorted(CACHE.glob(f"encoded-{ENCODER_ID}-*")):
            self._kept |= pickle.loads(path.read_bytes())
        self._saved = len(self._kept)

    def save(self) -> None:
        if new := dict(list(self._kept.items())[self._saved :]):
            CACHE.mkdir(exist_ok=True)
            (CACHE / f"encoded-{ENCODER_ID}-{self._saved}").write_bytes(pickle.dumps(new))
            self._saved = len(self._kept)

    def has_whole(self, word: str) -> bool:
        return len(self._tokenizer.encode(word)) == 1

    def encode_all(self, texts: Iterable[str]) -> list[Encoded]:
        """Its threads end with the call, so that the process can be forked."""
        texts = list(texts)
        if new := [text for text in dict.fromkeys(texts) if text not in self._kept]:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                list(pool.map(self._encode, new))
        return [self._kept[text] for text in texts]

    def _encode(self, text: str) -> Encoded:
        if text not in self._kept:
            self._kept[text] = super()._encode(text)
        return self._kept[text]
