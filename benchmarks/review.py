"""How many deliberately wrong labels the review queue puts at its head.

python benchmarks/review.py [CORPUS [RUNS]]
"""

import sys
from time import perf_counter

import numpy as np

import inklab
from corpora import corpus

CHANGED, HEAD = 0.02, 0.025  # shares of the samples


def spoil(samples: list[inklab.Sample], seed: int) -> tuple[list[inklab.Sample], set[int]]:
    """The samples with some labels changed to a random other one, and which those are."""
    random = np.random.default_rng(seed)
    labels = sorted({sample.label for sample in samples})
    changed = random.choice(len(samples), round(CHANGED * len(samples)), replace=False).tolist()
    spoiled = list(samples)
    for index in changed:
        others = [label for label in labels if label != samples[index].label]
        spoiled[index] = inklab.Sample(
            samples[index], others[random.integers(len(others))], samples[index].writer
        )
    return spoiled, set(changed)


def main(name: str = "pendigits", runs: str = "3") -> None:
    print(f"{name} with {CHANGED:.0%} of its labels changed at random\n")
    print(f"| Seed | Changed | In the first {HEAD:.1%} | True label suggested | Flagged in all | Seconds |")
    print("| --- " * 6 + "|")
    original = corpus(name)
    for seed in range(int(runs)):
        samples, changed = spoil(original, seed)
        started = perf_counter()
        queue = inklab.review(samples)
        seconds = perf_counter() - started
        found = sum(suspect.index in changed for suspect in queue[: int(HEAD * len(queue))])
        mended = sum(each.index in changed and each.suggested == original[each.index].label for each in queue)
        flagged = sum(suspect.flagged for suspect in queue)
        share = found / len(changed)
        print(f"| {seed} | {len(changed)} | {found} ({share:.1%}) | {mended} | {flagged} | {seconds:.1f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
