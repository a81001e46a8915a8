"""The head's architecture, and its export to ONNX."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from whythread.detectors.head import ACTS, FIELDS
from whythread.detectors.head_inputs import FLAGS, REACH_BACK, REACH_ON, TIES

STATE, HIDDEN, TOKEN_LSTM, SEGMENT_LSTM = 1152, 128, 96, 64
DROPOUT = 0.2
HEADS, SEGMENT_HEADS, HEAD = 3, 4, 32
# Segments further apart than this are alike to attention.
FAR = 8
TAGS = 2 * len(FIELDS) + 1


class Network(nn.Module):
    """Reads a conversation once for its acts, then once more around each settling segment for its fields."""

    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Linear(STATE, HIDDEN)
        self.flag = nn.Linear(FLAGS, HIDDEN)
        self.token_lstm = nn.LSTM(HIDDEN, TOKEN_LSTM, batch_first=True, bidirectional=True)
        self.pool = nn.Linear(4 * TOKEN_LSTM + FLAGS, HIDDEN)
        self.segment_lstm = nn.LSTM(HIDDEN, SEGMENT_LSTM, batch_first=True, bidirectional=True)
        self.among_segments = _Neighbours(HIDDEN + 2 * SEGMENT_LSTM)
        self.act = nn.Linear(HIDDEN + 2 * SEGMENT_LSTM, len(ACTS))
        self.remember_token = nn.Linear(2 * TOKEN_LSTM, HIDDEN)
        self.remember_segment = nn.Linear(2 * SEGMENT_LSTM, HIDDEN)
        self.distance = nn.Embedding(REACH_BACK + REACH_ON + 1, HIDDEN)
        self.at_anchor = nn.Embedding(2, HIDDEN)
        self.tie = nn.Linear(TIES, HIDDEN)
        self.field_lstm = nn.LSTM(HIDDEN, TOKEN_LSTM, batch_first=True, bidirectional=True)
        self.anchor = nn.Linear(HIDDEN, HIDDEN)
        self.norm = nn.LayerNorm(2 * TOKEN_LSTM)
        self.attend = nn.Linear(2 * TOKEN_LSTM, 3 * HEADS * HEAD)
        self.blend = nn.Linear(2 * TOKEN_LSTM + HEADS * HEAD, 2 * TOKEN_LSTM)
        self.tag = nn.Linear(2 * TOKEN_LSTM, TAGS + 1)
        self.drop = nn.Dropout(DROPOUT)
        for embedding in (self.distance, self.at_anchor):
            nn.init.normal_(embedding.weight, std=0.2)

    def acts(self, states: Tensor, flags: Tensor, members: Tensor, owners: Tensor) -> tuple[Tensor, Tensor]:
        """Takes a batch of what `detectors.head_inputs` lays out. Gives act logits, and the tokens' memory."""
        tokens = self.project(states) + _rows(self.flag(flags), owners)
        read = self.token_lstm(self.drop(tokens))[0]
        present = (members >= 0).unsqueeze(-1).float()
        grouped = _rows(read, members.clamp(min=0).flatten(1)).unflatten(1, (members.shape[1], members.shape[2]))
        mean = (grouped * present).sum(2) / present.sum(2).clamp(min=1)
        peak = ((grouped + 1) * present).max(2).values - 1
        pooled = torch.relu(self.pool(torch.cat([self.drop(torch.cat([mean, peak], -1)), flags], -1)))
        context = self.segment_lstm(self.drop(pooled))[0]
        segments = self.among_segments(torch.cat([pooled, context], -1), members[:, :, 0] < 0)
        remembered = self.remember_token(read) + _rows(self.remember_segment(segments[..., HIDDEN:]), owners)
        return self.act(self.drop(segments)), 0.5 * tokens + remembered

    def fields(self, memory: Tensor, distances: Tensor, ties: Tensor, present: Tensor | None = None) -> Tensor:
        """Gives each token's logits for the tags, and last for its segment being on the decision's topic."""
        settling = distances == REACH_BACK
        gist = (memory * settling.unsqueeze(-1)).sum(1, keepdim=True) / settling.sum(1).view(-1, 1, 1)
        marks = self.distance(distances) + self.at_anchor(settling.long()) + self.tie(ties)
        read = self.field_lstm(self.drop(memory) + marks + self.anchor(self.drop(gist)))[0]
        blended = self.blend(self.drop(torch.cat([read, self._attended(read, present)], -1)))
        return self.tag(self.drop(read + nn.functional.gelu(blended)))

    def _attended(self, read: Tensor, present: Tensor | None) -> Tensor:
        """Lets a name see its other mentions and its rivals, however many messages lie between."""
        parts = self.attend(self.norm(read)).view(read.shape[0], -1, 3 * HEADS, HEAD).transpose(1, 2).split(HEADS, 1)
        mask = None if present is None else present[:, None, None]
        return nn.functional.scaled_dot_product_attention(*parts, mask).transpose(1, 2).flatten(2)

    def absorb(self, mean: Tensor, spread: Tensor) -> None:
        """Fold the standardising of states into the first layer, so that it takes them raw."""
        with torch.no_grad():
            self.project.weight /= spread
            self.project.bias -= self.project.weight @ mean


class _Neighbours(nn.Module):
    """Attention among segments, by which an assent finds its proposal across another subject's talk."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.attend = nn.Linear(width, 3 * SEGMENT_HEADS * HEAD)
        self.blend = nn.Linear(width + SEGMENT_HEADS * HEAD, width)
        self.distance = nn.Embedding(2 * FAR + 1, SEGMENT_HEADS)
        self.drop = nn.Dropout(DROPOUT)
        nn.init.zeros_(self.distance.weight)

    def forward(self, segments: Tensor, padding: Tensor) -> Tensor:
        places = torch.arange(segments.shape[1])
        steps = (places - places.unsqueeze(1)).clamp(-FAR, FAR)
        # It starts out preferring near segments, and the factor lets it learn otherwise as fast as the rest learns.
        bias = 5 * self.distance(steps + FAR).permute(2, 0, 1) - 0.15 * steps.abs() - 1e4 * padding[:, None, None]
        parts = self.attend(self.norm(segments)).view(segments.shape[0], -1, 3 * SEGMENT_HEADS, HEAD).transpose(1, 2)
        seen = nn.functional.scaled_dot_product_attention(*parts.split(SEGMENT_HEADS, 1), bias)
        both = torch.cat([segments, seen.transpose(1, 2).flatten(2)], -1)
        return segments + nn.functional.gelu(self.blend(self.drop(both)))


def _rows(table: Tensor, numbers: Tensor) -> Tensor:
    starts = torch.arange(table.shape[0]).unsqueeze(1) * table.shape[1]
    return nn.functional.embedding(numbers + starts, table.flatten(0, 1))


class _Acts(nn.Module):
    def __init__(self, networks: list[Network]) -> None:
        super().__init__()
        self.networks = nn.ModuleList(networks)

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        results = [network.acts(*(part.unsqueeze(0) for part in inputs)) for network in self.networks]
        logits = torch.stack([logits[0] for logits, _ in results]).mean(0)
        return logits.sigmoid(), torch.stack([memory[0] for _, memory in results], 1)


class _Fields(_Acts):
    def forward(self, memory: Tensor, distances: Tensor, ties: Tensor) -> Tensor:
        results = [
            network.fields(memory[:, n].unsqueeze(0), distances.unsqueeze(0), ties.unsqueeze(0))[0]
            for n, network in enumerate(self.networks)
        ]
        logits = torch.stack(results)
        return torch.cat([logits[..., :TAGS].softmax(-1), logits[..., TAGS:].sigmoid()], -1).mean(0)


def export(networks: list[Network], folder: Path) -> None:
    """Write the averaged networks as the two graphs that `detectors.head` runs."""
    owners = torch.tensor([0, 0, 0, 1, 1])
    acts = {
        "states": torch.zeros(5, STATE),
        "flags": torch.zeros(2, FLAGS),
        "members": torch.tensor([[0, 1, 2], [3, 4, -1]]),
        "owners": owners,
    }
    fields = {"memory": torch.zeros(5, len(networks), HIDDEN), "distances": owners, "ties": torch.zeros(5, TIES)}
    _export(_Acts(networks), acts, folder / "acts.onnx")
    _export(_Fields(networks), fields, folder / "fields.onnx")


def _export(module: nn.Module, inputs: dict[str, Tensor], path: Path) -> None:
    axes = {name: [0, 1] if name == "members" else [0] for name in inputs}
    torch.onnx.export(
        module.eval(), tuple(inputs.values()), path, input_names=list(inputs), dynamic_axes=axes, dynamo=False
    )
    model = onnx.load(path)
    for weight in model.graph.initializer:
        if weight.data_type == onnx.TensorProto.FLOAT:
            name = weight.name
            weight.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weight).astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
    for node in model.graph.node:
        node.doc_string = ""
    onnx.save(model, path)
