"""The frozen multilingual encoder: text in, token states and a sentence vector out."""

import functools
import itertools
import os
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whythread.detectors.background import give_way
from whythread.detectors.encoder_files import EncoderFiles
from whythread.detectors.words import Word

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]

WIDTH = 384
_START, _END, _UNKNOWN = 0, 2, 3
_TOKENS_PER_PASS = 254
# Enough for a few open conversations, whose last windows are read again as they grow.
_REMEMBERED_TEXTS = 384


@dataclass(frozen=True)
class Encoded:
    """A text's tokens, the first of which marks its start and covers no character."""

    text: str
    ids: Ints
    offsets: Ints
    middle: Floats
    last: Floats
    vector: Floats

    def tokens_of(self, words: Sequence[Word]) -> NDArray[np.bool_]:
        """A row for each word, true at the tokens that spell it."""
        starts, ends = np.array([(word.start, word.end) for word in words], int).reshape(-1, 2).T
        spelt: NDArray[np.bool_] = (self.offsets[:, 1] > starts[:, None]) & (self.offsets[:, 0] < ends[:, None])
        return spelt


@dataclass
class _Slot:
    lock: threading.Lock = field(default_factory=threading.Lock)
    encoded: Encoded | None = None


class Encoder:
    """Encodes each text alone: int8 scales are set per pass, so a batch would let one text change another's result."""

    def __init__(self, files: EncoderFiles) -> None:
        from sentencepiece import SentencePieceProcessor

        self._tokenizer = SentencePieceProcessor(model_file=str(files.tokenizer))
        self._table = np.load(files.table, mmap_mode="r")
        self._session = open_session(files.graph)
        threads = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 4)
        self._pool, self._ahead = (ThreadPoolExecutor(threads, name, give_way) for name in ("encoder", "encoder ahead"))
        self._slots = functools.lru_cache(_REMEMBERED_TEXTS)(lambda text: _Slot())
        self._finding = threading.Lock()

    def encode(self, text: str) -> Encoded:
        """A text that another thread is at is waited for, and not encoded twice."""
        with self._finding:
            slot = self._slots(text)
        with slot.lock:
            slot.encoded = slot.encoded or self._encode(text)
            return slot.encoded

    def encode_all(self, texts: Iterable[str]) -> list[Encoded]:
        return list(self._pool.map(self.encode, texts))

    def encode_ahead(self, texts: Iterable[str]) -> None:
        """Start on texts that will be asked for next, while the caller works on others."""
        self._ahead.map(self.encode, itertools.islice(texts, _REMEMBERED_TEXTS // 4))

    def _encode(self, text: str) -> Encoded:
        tokens = self._tokenizer.encode(text, out_type="offset_mapping")
        # The model numbers pieces one higher than its tokenizer does, and has its own number for an unknown one.
        ids = [piece + 1 if piece else _UNKNOWN for piece in tokens["ids"]]
        passes = [self._run(ids[at : at + _TOKENS_PER_PASS]) for at in range(0, len(ids) or 1, _TOKENS_PER_PASS)]
        middle, last = (
            np.concatenate([states[0][:1], *(part[1:-1] for part in states)]).astype(np.float16)
            for states in zip(*passes, strict=True)
        )
        vector = unit(sum((states.sum(axis=0) for _, states in passes), np.zeros(WIDTH, np.float32)))
        return Encoded(text, np.array([_START, *ids]), np.array([(0, 0), *tokens["offsets"]]), middle, last, vector)

    def _run(self, ids: list[int]) -> tuple[Floats, Floats]:
        tokens = self._table[[_START, *ids, _END]].astype(np.float32)
        places = np.arange(len(tokens), dtype=np.int64)
        middle, last = self._session.run(None, {"tokens": tokens[None], "places": places[None]})
        return middle[0], last[0]


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.sqrt(np.square(vectors).sum(axis=-1, keepdims=True)), 1e-9)
    return scaled


def open_session(graph: Path) -> Any:
    """One thread a run: texts are short, so running them side by side beats splitting each."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    # The fused kernel is slower than the two that it replaces.
    unfused = ["SkipLayerNormFusion"]
    return onnxruntime.InferenceSession(str(graph), options, ["CPUExecutionProvider"], disabled_optimizers=unfused)
