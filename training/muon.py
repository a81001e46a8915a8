"""The Muon optimiser (Jordan et al. 2024): momentum, with each matrix's step made orthogonal.

In the same time it teaches the head far more than AdamW alone. PyTorch's own insists on bfloat16, which many CPUs lack.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

_MOMENTUM, _ROUNDS = 0.95, 5
# Makes a step as large as AdamW's usually is, so that both take one learning rate.
_LIKE_ADAM = 0.2


class Muon:
    def __init__(self, matrices: Iterable[Tensor], weight_decay: float, precision: torch.dtype) -> None:
        self._moving = [(matrix, torch.zeros_like(matrix)) for matrix in matrices]
        self._weight_decay, self._precision = weight_decay, precision

    @torch.no_grad()
    def step(self, learning_rate: float) -> None:
        for matrix, momentum in self._moving:
            if matrix.grad is not None:
                momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
                direction = _orthogonal(matrix.grad.lerp(momentum, _MOMENTUM).to(self._precision)).float()
                step = direction * _LIKE_ADAM * max(matrix.shape) ** 0.5
                matrix -= learning_rate * (step + self._weight_decay * matrix)


def _orthogonal(matrix: Tensor) -> Tensor:
    """Newton-Schulz rounds, which push every singular value toward 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(_ROUNDS):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix
