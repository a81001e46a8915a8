"""Fits the weights by which tokens are pooled into a text's topic, so that questions find their decisions, and
decisions their topic's others."""

import random
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.corpus import Story
from training.network import STATE
from whythread.detectors.encoder import WIDTH, Encoded, Encoder, Floats
from whythread.detectors.prose import segments
from whythread.detectors.salience import rarity
from whythread.detectors.topics import MASS_POWER

HIDDEN, EPOCHS, STORIES_PER_STEP = 32, 2, 3


@dataclass(frozen=True)
class Told:
    """One story. `groups` has a row for each decision and then each probe, which is 1 at the texts that make it up."""

    texts: list[Encoded]
    groups: Tensor
    asked_for: Tensor
    same_topic: Tensor

    @property
    def decisions(self) -> int:
        return len(self.same_topic)


class Pooling(nn.Module):
    def __init__(self, sample: list[Encoded]) -> None:
        super().__init__()
        states = torch.from_numpy(np.concatenate([text.middle for text in sample])).float()
        self.mean, self.spread = states.mean(0), states.std(0)
        self.centre = torch.from_numpy(np.mean([text.vector for text in sample], axis=0))
        self.hidden, self.weight = nn.Linear(STATE, HIDDEN), nn.Linear(HIDDEN, 1, bias=False)
        self.rarity, self.sharpness = nn.Parameter(torch.zeros(())), nn.Parameter(torch.tensor([2.5, 2.0]))
        nn.init.zeros_(self.weight.weight)

    def forward(self, told: Told) -> Tensor:
        """As `detectors.topics.topic_of` does, less the glossary, for each group of texts."""
        middle, last, ids = (
            np.concatenate([getattr(t, name) for t in told.texts]) for name in ("middle", "last", "ids")
        )
        states = functional.dropout((torch.from_numpy(middle).float() - self.mean) / self.spread, 0.2)
        logits = self.weight(self.hidden(states).relu())[:, 0] + self.rarity * torch.from_numpy(rarity(ids))
        owners = torch.from_numpy(np.repeat(np.arange(len(told.texts)), [len(text.ids) for text in told.texts]))
        weights = logits.clamp(-8, 4).exp().unsqueeze(1)
        sums = torch.zeros(len(told.texts), WIDTH).index_add(0, owners, weights * torch.from_numpy(last).float())
        masses = torch.zeros(len(told.texts), 1).index_add(0, owners, weights)
        topics = functional.normalize(told.groups @ (functional.normalize(sums) * masses**MASS_POWER))
        return functional.normalize(topics - self.centre)


def train(stories: list[Story], encoder: Encoder, seed: int) -> dict[str, Floats]:
    torch.manual_seed(seed)
    dice, told = random.Random(seed), [_told(story, encoder) for story in stories if len(story.labels) > 2]
    pooling = Pooling([text for story in told[::15] for text in story.texts])
    optimiser = torch.optim.AdamW(pooling.parameters(), 1e-3, weight_decay=0.1)
    for _ in range(EPOCHS):
        dice.shuffle(told)
        for start in range(0, len(told), STORIES_PER_STEP):
            optimiser.zero_grad()
            _loss(pooling, told[start : start + STORIES_PER_STEP]).backward()
            optimiser.step()
    first = (pooling.hidden.weight / pooling.spread).T
    fitted = {
        "w1": first,
        "b1": pooling.hidden.bias - pooling.mean @ first,
        "w2": pooling.weight.weight[0],
        "rarity": pooling.rarity,
    }
    return {name: values.detach().numpy() for name, values in fitted.items()}


def _loss(pooling: Pooling, batch: list[Told]) -> Tensor:
    """The decisions of a step's other stories are rivals too."""
    vectors, (of_probes, of_topics), total = [pooling(told) for told in batch], pooling.sharpness.exp(), torch.zeros(())
    decided = [own[: told.decisions] for told, own in zip(batch, vectors, strict=True)]
    for n, told in enumerate(batch):
        count, rivals = told.decisions, torch.cat([decided[n], *decided[:n], *decided[n + 1 :]])
        total += functional.cross_entropy(vectors[n][count:] @ rivals.T * of_probes, told.asked_for, reduction="sum")
        chances = (decided[n] @ rivals.T * of_topics - 1e4 * torch.eye(count, len(rivals))).log_softmax(1)[:, :count]
        kin = told.same_topic & ~torch.eye(count, dtype=torch.bool)
        total -= ((chances * kin).sum(1) / kin.sum(1).clamp(min=1)).sum()
    return total


def _told(story: Story, encoder: Encoder) -> Told:
    numbers = sorted(story.labels)
    probes = [probe for probe in story.probes if probe.decision and probe.mark in "?!"]
    rows = [(probe.text, [len(numbers) + n]) for n, probe in enumerate(probes)]
    for line in (line for talk in story.talks for line in talk.lines):
        own = {span.decision for span in line.spans} | {*line.acts.get("settles", []), *line.acts.get("proposes", [])}
        if places := [numbers.index(number) for number in own if number]:
            rows += [(line.text[start:end], places) for start, end in segments(line.text)[:2]]
    groups = torch.zeros(len(numbers) + len(probes), len(rows))
    for column, (_, places) in enumerate(rows):
        groups[places, column] = 1
    topics = [story.labels[number].topic for number in numbers]
    return Told(
        encoder.encode_all(text for text, _ in rows),
        groups,
        torch.tensor([numbers.index(probe.decision) for probe in probes], dtype=torch.long),
        torch.tensor([[one == other for one in topics] for other in topics]),
    )
