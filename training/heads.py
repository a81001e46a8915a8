"""Trains the head's networks on the corpus, less its held-out files."""

import dataclasses
import random
import time
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from training.examples import UNKNOWN, Example, Typings, mixed
from training.muon import Muon
from training.network import DROPOUT, TAGS, Network
from whythread.detectors.head import ACTS, FIELDS
from whythread.detectors.head_inputs import flags, layout, surroundings

Batch = list[list[Example]]

EPOCHS, LEARNING_RATE, WEIGHT_DECAY = 12, 3e-3, 0.1
TOKENS_PER_BATCH = 1600
_LARGE = 64
_ACT_WEIGHTS = torch.tensor([{"settles": 6.0, "replaces": 5.0, "rejection": 2.0}.get(act, 1.0) for act in ACTS])
_TAGS = {field: [2 * n + 1, 2 * n + 2] for n, field in enumerate(FIELDS)}
_CHOICE_TAGS = torch.tensor(_TAGS["choice"])
_NAME_TAGS = torch.tensor(_TAGS["choice"] + _TAGS["option"] + _TAGS["subject"])
# Chosen on the held-out files: a wrong name costs more than a wrong word in a reason.
_NAME_WEIGHT, _CHOICE_LOSS_WEIGHT = 2.5, 4.0


def train(talks: list[Typings], sentences: list[Example], seed: int) -> Network:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    network, (mean, spread), dice = Network(), _scale_of(talks), random.Random(seed)
    _fit(network, [list(_batches(talks, sentences, dice)) for _ in range(EPOCHS)], mean, spread)
    network.absorb(mean, spread)
    return network.eval()


def _scale_of(talks: list[Typings]) -> tuple[Tensor, Tensor]:
    sample = torch.from_numpy(
        np.concatenate([e.segment.encoded.middle for own in talks[::5] for e in own.written])
    ).float()
    return sample.mean(0), sample.std(0)


def _fit(network: Network, plan: list[list[Batch]], mean: Tensor, spread: Tensor) -> None:
    matrices = {part for part in network.parameters() if part.ndim == 2 and min(part.shape) >= _LARGE}
    # Training in bfloat16 is a third faster, on a CPU that has it.
    has_bfloat16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    muon = Muon(matrices, WEIGHT_DECAY, torch.bfloat16 if has_bfloat16 else torch.float32)
    rest = [part for part in network.parameters() if part not in matrices]
    optimiser = torch.optim.AdamW(rest, weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, sum(map(len, plan)), pct_start=0.1)
    for epoch, batches in enumerate(plan, 1):
        started, total = time.monotonic(), 0.0
        for batch in batches:
            with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16):
                loss = _loss(network, batch, mean, spread)
            network.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            muon.step(schedule.get_last_lr()[0])
            schedule.step()
            total += loss.item() / len(batches)
        print(f"epoch {epoch} of {len(plan)}: loss {total:.3f} in {time.monotonic() - started:.0f} s", flush=True)


def _batches(talks: list[Typings], sentences: list[Example], dice: random.Random) -> Iterator[Batch]:
    """Conversations of like length go together, so that little is padding."""
    epoch = [*mixed(talks, dice), *([sentence] for sentence in dice.sample(sentences, len(sentences) // 2))]
    sized = [(sum(len(e.segment.encoded.ids) for e in talk), talk) for talk in epoch]
    batches: list[Batch] = [[]]
    for size, talk in sorted(sized, key=lambda pair: pair[0]):
        if len(batches[-1]) >= 4 and (size * len(batches[-1]) > TOKENS_PER_BATCH or len(batches[-1]) >= 32):
            batches.append([])
        batches[-1].append(talk)
    yield from dice.sample(batches, len(batches))


def _loss(network: Network, batch: Batch, mean: Tensor, spread: Tensor) -> Tensor:
    talks = [[example.segment for example in talk] for talk in batch]
    layouts = [layout(talk) for talk in talks]
    widest = max(members.shape[1] for members, _ in layouts)
    states = _padded([np.concatenate([segment.encoded.middle for segment in talk]) for talk in talks]).float()
    # One mask a conversation: cheaper than one a token, and it hides a feature from every mention of a word.
    kept = functional.dropout(torch.ones(len(batch), 1, len(mean)), 0.8 * DROPOUT)
    logits, memory = network.acts(
        states.sub_(mean).mul_(kept / spread),
        _padded([flags(talk) for talk in talks]),
        _padded([np.pad(m, ((0, 0), (0, widest - m.shape[1])), constant_values=-1) for m, _ in layouts], -1),
        _padded([owners for _, owners in layouts]),
    )
    wanted = _padded([np.stack([example.acts for example in talk]) for talk in batch], UNKNOWN)
    losses = functional.binary_cross_entropy_with_logits(logits, wanted.clamp(min=0), reduction="none")
    of_acts = (losses * (wanted != UNKNOWN) * _ACT_WEIGHTS).sum()
    return of_acts / 60 + _field_loss(network, batch, memory) / 100


@dataclasses.dataclass
class _Anchored:
    memory: Tensor
    distances: np.ndarray
    ties: np.ndarray
    tags: np.ndarray
    # For each token, whether its segment is on the topic, and the weight of that.
    on_topic: np.ndarray
    fully_marked: bool


def _field_loss(network: Network, batch: Batch, memory: Tensor) -> Tensor:
    anchored = [found for talk, row in zip(batch, memory.unbind(), strict=True) for found in _anchored(talk, row)]
    if not anchored:
        return torch.zeros(())
    tags = _padded([found.tags for found in anchored], UNKNOWN)
    logits = network.fields(
        pad_sequence([found.memory for found in anchored], batch_first=True),
        _padded([found.distances for found in anchored]),
        _padded([found.ties for found in anchored]),
        tags != UNKNOWN,
    ).float()
    chances, on_topic = logits[..., :TAGS].log_softmax(-1), _padded([found.on_topic for found in anchored])
    strayed = functional.binary_cross_entropy_with_logits(
        logits[..., TAGS], on_topic[..., 0], on_topic[..., 1], reduction="sum"
    )
    right = chances.gather(-1, tags.clamp(min=0).unsqueeze(-1)).squeeze(-1)
    # Where subjects are not marked, an unmarked token may be one.
    unsure = (tags == 0) & ~torch.tensor([found.fully_marked for found in anchored]).unsqueeze(1)
    right = torch.where(unsure, chances[..., [0, *_TAGS["subject"]]].logsumexp(-1), right)
    weights = (tags != UNKNOWN) * torch.where(torch.isin(tags, _NAME_TAGS), _NAME_WEIGHT, 1)
    return strayed - (right * weights).sum() + _CHOICE_LOSS_WEIGHT * _choice_loss(chances, tags)


def _choice_loss(chances: Tensor, tags: Tensor) -> Tensor:
    """A decision has one choice, so its tokens compete for it, and any of the marked mentions may win."""
    odds = chances[..., _CHOICE_TAGS].logsumexp(-1) - chances[..., 0]
    shares, chosen = odds.masked_fill(tags == UNKNOWN, -1e4).log_softmax(-1), torch.isin(tags, _CHOICE_TAGS)
    return -(shares.masked_fill(~chosen, -1e4).logsumexp(-1) * chosen.any(-1)).sum()


def _anchored(talk: list[Example], memory: Tensor) -> Iterator[_Anchored]:
    segments = [example.segment for example in talk]
    for anchor, example in enumerate(talk):
        if example.anchors:
            tokens, distances, ties = surroundings(segments, anchor)
            tags = np.concatenate([_tags(other, example) for other in talk])[tokens]
            on_topic = np.concatenate([_on_topic(other, example) for other in talk])[tokens]
            yield _Anchored(memory[tokens[0] : tokens[-1] + 1], distances, ties, tags, on_topic, example.fully_marked)


def _tags(example: Example, anchor: Example) -> np.ndarray:
    rows = [example.tags[key] for key in anchor.anchors if key in example.tags]
    return np.max(rows, axis=0) if rows else np.zeros(len(example.segment.encoded.ids), np.int64)


def _on_topic(example: Example, anchor: Example) -> np.ndarray:
    size = len(example.segment.encoded.ids)
    is_on_topic = bool(example.topics & anchor.topics) or any(key in example.tags for key in anchor.anchors)
    is_known = anchor.fully_marked and bool(anchor.topics) and example is not anchor
    return np.tile(np.array([is_on_topic, is_known / size], np.float32), (size, 1))


def _padded(rows: list[np.ndarray], filler: int = 0) -> Tensor:
    return pad_sequence([torch.from_numpy(row) for row in rows], batch_first=True, padding_value=filler)
