"""Trains the weights that ship in the package: `python -m training.train`."""

import argparse
from pathlib import Path

import numpy as np
import torch

from training import calibration, glossary, heads, links, network, probes, salience
from training.corpus import Story, read_corpus
from training.encodings import CACHE, KeepingEncoder
from training.examples import Example, label, sentences_of, typings
from training.forking import side_by_side
from whythread.detectors.confidence import load_judge
from whythread.detectors.head import WEIGHTS, Head
from whythread.detectors.local import LocalDetector

# The installed package links to these files.
OUT = Path("detectors", WEIGHTS.name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only",
        choices=["head", "probes", "salience", "glossary", "confidence", "linking"],
        help="train one part, and keep the others' weights",
    )
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2], help="one network is averaged in for each")
    parser.add_argument("--jobs", type=int, default=2, help="processes to use")
    parser.add_argument("--resume", action="store_true", help="keep the networks that an earlier run finished")
    options = parser.parse_args()

    encoder, stories = KeepingEncoder(), read_corpus()
    if options.only in (None, "head"):
        talks = [typings(story, talk, encoder) for story in stories if not story.held_out for talk in story.talks]
        sentences = [one for story in stories if not story.held_out for one in sentences_of(story, encoder)]
        encoder.save()
        seeds = [seed for seed in options.seeds if not (options.resume and _checkpoint(seed).exists())]
        spoken = [talk for talk in talks if talk.written]
        side_by_side(
            lambda seed: torch.save(heads.train(spoken, sentences, seed).state_dict(), _checkpoint(seed)),
            seeds,
            options.jobs,
        )
        network.export([_load(seed) for seed in options.seeds], OUT)
    if options.only in (None, "probes"):
        fitted, held_out = (
            [talk for story in stories if story.held_out == held for talk in _readings(story, encoder)]
            for held in (False, True)
        )
        np.savez_compressed(OUT / "probes.npz", **probes.train(fitted, held_out, Head(OUT)))
    if options.only in (None, "salience"):
        fitting = [story for story in stories if not story.held_out]
        np.savez_compressed(OUT / "salience.npz", **salience.train(fitting, encoder, options.seeds[0]))
    if options.only in (None, "salience", "glossary"):
        np.savez_compressed(OUT / "glossary.npz", **glossary.encode(glossary.read_glossary(), encoder))
    if options.only in (None, "confidence"):
        held = [story for story in stories if story.held_out]
        np.savez_compressed(OUT / "confidence.npz", **calibration.train(held, encoder, Head(OUT)))
    if options.only in (None, "linking"):
        detector = LocalDetector(encoder, Head(OUT), load_judge(OUT))
        arrays = links.train(stories, encoder, detector, options.seeds[0], options.jobs)
        np.savez_compressed(OUT / "linking.npz", **arrays)
    encoder.save()


def _readings(story: Story, encoder: KeepingEncoder) -> list[list[Example]]:
    return [*(label(story, talk, encoder) for talk in story.talks), *([one] for one in sentences_of(story, encoder))]


def _load(seed: int) -> network.Network:
    loaded = network.Network()
    loaded.load_state_dict(torch.load(_checkpoint(seed)))
    return loaded


def _checkpoint(seed: int) -> Path:
    return CACHE / f"network-{seed}.pt"


if __name__ == "__main__":
    main()
