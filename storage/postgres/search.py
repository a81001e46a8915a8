"""Searches one space's passages with PostgreSQL's full text and pgvector.

The scan of a space's vectors is exact. An approximate index spans all spaces, and finds a small one's neighbours badly.
"""

from collections.abc import Collection

import numpy as np
from pgvector import HalfVector
from sqlalchemy import Connection, text

from whythread.storage.search import NO_PLACE, Among, Numbers, Pool, Wanted

# A loose index scan: one step for each speaker, not one for each message.
_SPEAKERS = text("""
    WITH RECURSIVE found(speaker) AS (
        SELECT min(speaker) FROM messages WHERE space = :space
        UNION ALL
        SELECT (SELECT min(speaker) FROM messages WHERE space = :space AND speaker > found.speaker)
        FROM found WHERE speaker IS NOT NULL)
    SELECT speaker FROM found WHERE speaker IS NOT NULL
""")
# `words` is BM25 for words that count once, with a typical message's length standing in for the space's mean.
_POOL = text("""
    WITH scanned AS MATERIALIZED (
        SELECT number, -(vector <#> CAST(:vector AS halfvec)) AS cosine, length(lexemes) AS length
        FROM passages WHERE space = :space AND vector IS NOT NULL),
    hits AS (
        SELECT number, count(*) OVER (PARTITION BY word) AS passages_with_it
        FROM unnest(CAST(:words AS tsquery[])) AS word JOIN passages ON space = :space AND lexemes @@ word),
    rarity AS (
        SELECT number, sum(ln(((SELECT count(*) FROM scanned) + 1)::float8 / (passages_with_it + 0.5)::float8)) AS sum
        FROM hits GROUP BY number),
    scored AS MATERIALIZED (
        SELECT number, cosine, length, coalesce(sum, 0) / (0.8 + length * 0.015)::float8 AS words
        FROM scanned LEFT JOIN rarity USING (number)),
    whole AS (
        SELECT avg(cosine) AS mean_cosine, greatest(stddev_pop(cosine), 1e-6) AS cosine_spread,
               avg(words) AS mean_words, greatest(stddev_pop(words), 1e-6) AS words_spread FROM scored),
    best AS (
        SELECT number FROM scored, whole
        WHERE CAST(:as_of AS timestamptz) IS NULL
           OR number IN (SELECT number FROM messages WHERE space = :space AND time <= :as_of)
        ORDER BY cosine / cosine_spread + words / words_spread DESC LIMIT :count)
    SELECT number, said.time <= coalesce(:as_of, said.time), (cosine - mean_cosine) / cosine_spread,
           (words - mean_words) / words_spread, length, date_part('epoch', said.time),
           coalesce(said.speaker = :speaker, false), said.conversation
    FROM scored, whole, LATERAL (
        SELECT time, speaker, conversation FROM messages WHERE space = :space AND number = scored.number LIMIT 1
    ) AS said
    WHERE number IN (SELECT number + step FROM best, generate_series(-2, 2) AS step)
    ORDER BY number
""")
_NEAREST = text("""
    WITH near AS MATERIALIZED (
        SELECT number, vector <#> CAST(:vector AS halfvec) AS distance
        FROM passages WHERE space = :space AND number > :after_number)
    SELECT near.number FROM near JOIN messages ON space = :space AND messages.number = near.number
    WHERE -distance > :least AND role = 'user' AND conversation IS DISTINCT FROM :outside
      AND time > coalesce(:after_time, CAST('-infinity' AS timestamptz))
    ORDER BY distance LIMIT :limit
""")


class PostgresSearch:
    def __init__(self, connection: Connection, space: str) -> None:
        self._connection, self._space = connection, space

    def speakers(self) -> Collection[str]:
        return self._connection.scalars(_SPEAKERS, {"space": self._space}).all()

    def pool(self, wanted: Wanted) -> Pool:
        """A passage's neighbours are here those that arrived just before and after it, in its conversation."""
        words = [" | ".join(map(_quoted, stems)) for stems in wanted.words]
        given = vars(wanted) | {"space": self._space, "vector": HalfVector(wanted.vector).to_text(), "words": words}
        rows = self._connection.execute(_POOL, given).all()
        numbers, eligible, near, worded, lengths, times, by_speaker, named = (
            np.array(column) for column in (zip(*rows, strict=True) if rows else [()] * 8)
        )
        conversations, places = np.unique(named, return_inverse=True)[1], np.arange(len(rows))
        follows = (np.diff(numbers, prepend=-1) == 1) & (np.diff(conversations, prepend=-1) == 0)
        before, after = np.where(follows, places - 1, NO_PLACE), np.where(np.roll(follows, -1), places + 1, NO_PLACE)
        return Pool(numbers, eligible, near, worded, lengths, times, by_speaker, conversations, before, after)

    def nearest(self, vector: Numbers, limit: int, among: Among) -> list[int]:
        given = vars(among) | {"space": self._space, "vector": HalfVector(vector).to_text(), "limit": limit}
        return list(self._connection.scalars(_NEAREST, given))


def _quoted(stem: str) -> str:
    return "'" + stem.replace("\\", "\\\\").replace("'", "''") + "'"
