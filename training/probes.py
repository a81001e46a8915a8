"""Fits a linear probe for each of the rarest acts, and how it is mixed with the head.

The head's networks share one trunk, which the common acts and the fields dominate: alone, they learn little of
the acts in `MIXED`. A probe on the frozen states does. Other acts gain nothing by it.
"""

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch.nn import functional

from training.examples import UNKNOWN, Example
from whythread.detectors.encoder import Floats
from whythread.detectors.head import ACTS, Head, logit, pooled

MIXED = ("failed", "corrects", "explains", "replaces", "suggests")
PENALTY = 150.0
_WINDOW = 50


def train(fitted: list[list[Example]], held_out: list[list[Example]], head: Head) -> dict[str, Floats]:
    """The mix is set on the held-out files, which makes these acts' chances calibrated ones."""
    weights, bias = _probe([example for talk in fitted for example in talk])
    windows = [talk[start : start + _WINDOW] for talk in held_out for start in range(0, len(talk), _WINDOW)]
    from_head = np.concatenate([logit(head.run([example.segment for example in talk])[0]) for talk in windows])
    examples = [example for talk in windows for example in talk]
    from_probe, wanted = pooled([e.segment for e in examples]) @ weights + bias, np.stack([e.acts for e in examples])
    mixes = []
    for n, act in enumerate(ACTS):
        if act not in MIXED:
            mixes.append([1, 0, 0])
            continue
        known = wanted[:, n] != UNKNOWN
        mix = LogisticRegression().fit(np.c_[from_head[known, n], from_probe[known, n]], wanted[known, n])
        mixes.append([*mix.coef_[0], mix.intercept_[0]])
        print(f"{act}: head {mixes[-1][0]:.2f}, probe {mixes[-1][1]:.2f}")
    of_head, of_probe, shift = np.array(mixes, np.float32).T
    chat = {"chat_weights": weights[:, ACTS.index("chat")], "chat_bias": bias[ACTS.index("chat")]}
    return {"head": of_head, "weights": weights * of_probe, "bias": bias * of_probe + shift, **chat}


def _probe(examples: list[Example]) -> tuple[Floats, Floats]:
    values = torch.from_numpy(pooled([example.segment for example in examples]))
    wanted = torch.from_numpy(np.stack([example.acts for example in examples]))
    mean, spread = values.mean(0), values.std(0) + 1e-3
    values = (values - mean) / spread
    weights, bias = (
        torch.zeros(values.shape[1], len(ACTS), requires_grad=True),
        torch.zeros(len(ACTS), requires_grad=True),
    )
    optimiser = torch.optim.LBFGS([weights, bias], max_iter=120, history_size=20, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        losses = functional.binary_cross_entropy_with_logits(
            values @ weights + bias, wanted.clamp(min=0), reduction="none"
        )
        total = (losses * (wanted != UNKNOWN)).sum() + PENALTY * weights.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    raw = (weights / spread[:, None]).detach()
    return raw.numpy(), (bias.detach() - mean @ raw).numpy()
