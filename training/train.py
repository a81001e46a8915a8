"""Trains the weights that ship in the package: `python -m training.train`."""

import argparse
import multiprocessing
from pathlib import Path

import numpy as np
import torch

from training import calibration, heads, links, network, probes
from training.corpus import read_corpus
from training.encodings import CACHE, KeepingEncoder
from training.examples import Typings, label, typings
from whythread.detectors.confidence import load_judge
from whythread.detectors.head import WEIGHTS, Head
from whythread.detectors.local import LocalDetector


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only",
        choices=["head", "probes", "confidence", "linking"],
        help="train one part, and keep the others' weights",
    )
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2], help="one network is averaged in for each")
    parser.add_argument("--jobs", type=int, default=2, help="networks trained at once")
    parser.add_argument("--resume", action="store_true", help="keep the networks that an earlier run finished")
    parser.add_argument("--out", type=Path, default=Path("detectors", WEIGHTS.name))
    options = parser.parse_args()

    encoder, stories = KeepingEncoder(), read_corpus()
    if options.only in (None, "head"):
        talks = [typings(story, talk, encoder) for story in stories if not story.held_out for talk in story.talks]
        encoder.save()
        seeds = [seed for seed in options.seeds if not (options.resume and _checkpoint(seed).exists())]
        _train_side_by_side([talk for talk in talks if talk[0]], seeds, options.jobs)
        network.export([_load(seed) for seed in options.seeds], options.out)
    if options.only in (None, "probes"):
        fitted, held_out = (
            [label(s, talk, encoder) for s in stories if s.held_out == held for talk in s.talks]
            for held in (False, True)
        )
        np.savez_compressed(options.out / "probes.npz", **probes.train(fitted, held_out, Head(options.out)))
    if options.only in (None, "confidence"):
        held = [story for story in stories if story.held_out]
        np.savez_compressed(options.out / "confidence.npz", **calibration.train(held, encoder, Head(options.out)))
    if options.only in (None, "linking"):
        detector = LocalDetector(encoder, Head(options.out), load_judge(options.out))
        arrays = links.train(stories, encoder, detector, options.seeds[0])
        np.savez_compressed(options.out / "linking.npz", **arrays)
    encoder.save()


def _train_side_by_side(talks: list[Typings], seeds: list[int], jobs: int) -> None:
    """Forked processes share the encoded corpus, which takes over a gigabyte."""
    fork = multiprocessing.get_context("fork")
    workers = [fork.Process(target=_train, args=(talks, seeds[n::jobs])) for n in range(jobs)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    if any(worker.exitcode for worker in workers):
        raise SystemExit("a network failed to train; the cause is above")


def _train(talks: list[Typings], seeds: list[int]) -> None:
    for seed in seeds:
        torch.save(heads.train(talks, seed).state_dict(), _checkpoint(seed))


def _load(seed: int) -> network.Network:
    loaded = network.Network()
    loaded.load_state_dict(torch.load(_checkpoint(seed)))
    return loaded


def _checkpoint(seed: int) -> Path:
    return CACHE / f"network-{seed}.pt"


if __name__ == "__main__":
    main()
