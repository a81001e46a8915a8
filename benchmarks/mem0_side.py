"""mem0's side of `beside_mem0.py`, in its own environment. Takes texts and questions, and prints the seconds.

This is mem0 with no API key: in process, on local Qdrant, with `infer=False`, so it extracts nothing. Its encoder is
all-MiniLM-L6-v2 in int8. Unless it is given a BM25 encoder it may quietly search by vectors alone, so it is given one.
"""

import json
import os
import sys
import tempfile
from typing import Any

from fastembed import SparseTextEmbedding, TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType
from huggingface_hub import snapshot_download
from spacy.lang.en.stop_words import STOP_WORDS
from timing import timed

MODEL, WEIGHTS, WIDTH = "Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx", 384


def main() -> None:
    files = snapshot_download(MODEL, allow_patterns=["*.json", WEIGHTS])
    TextEmbedding.add_custom_model("peer", PoolingType.MEAN, True, ModelSource(hf=MODEL), WIDTH, model_file=WEIGHTS)
    adding, searching = 0.0, []
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=home)
        for texts, questions in json.load(sys.stdin):
            memory = opened(tempfile.mkdtemp(dir=home), files)
            memory.search("Is it warm yet?", filters={"user_id": "u"})
            adding += sum(timed(memory.add, [{"role": "user", "content": t}], user_id="u", infer=False) for t in texts)
            searching += [timed(memory.search, question, filters={"user_id": "u"}, top_k=10) for question in questions]
            memory.vector_store.client.close()
    print(json.dumps([adding, searching]))


def opened(folder: str, files: str) -> Any:
    from mem0 import Memory  # It reads the environment as it loads.
    from mem0.embeddings.fastembed import FastEmbedEmbedding

    never_called = {"provider": "openai", "config": {"api_key": "unused"}}
    store = {"provider": "qdrant", "config": {"path": f"{folder}/q", "embedding_model_dims": WIDTH, "on_disk": True}}
    memory = Memory.from_config(
        {
            "vector_store": store,
            "embedder": never_called,
            "llm": never_called,
            "history_db_path": f"{folder}/history.db",
        }
    )
    memory.embedding_model = object.__new__(FastEmbedEmbedding)  # Its constructor takes no folder.
    memory.embedding_model.dense_model = TextEmbedding("peer", specific_model_path=files)
    memory.vector_store._bm25_encoder = SparseTextEmbedding(
        "Qdrant/bm25", specific_model_path=folder, stopwords=STOP_WORDS
    )
    return memory


if __name__ == "__main__":
    main()
