"""Every accuracy figure in docs/accuracy.md: python benchmarks/accuracy.py [PART...]"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

import inklab
from corpora import STRANGERS, corpus
from habits import HABITS
from inklab import Model, Sample
from timing import print_table

Split = tuple[list[Sample], list[Sample]]
Table = Iterator[tuple[object, ...]]  # the header, then the rows
Task = tuple[str, int, int, Iterable[tuple[Model, list[Sample]]]]  # name, best peer, goal, runs
SEEDS = range(1, 6)
ENGINE_SETS = (("hmm",), ("lvq",), ("shape",), ("lvq", "shape"), ("hmm", "shape"), ("hmm", "lvq", "shape"))


def by_writer(samples: list[Sample]) -> list[list[Sample]]:
    return [
        [each for each in samples if each.writer == writer] for writer in sorted({s.writer for s in samples})
    ]


def five_folds(samples: list[Sample]) -> Iterator[Split]:
    fold_of = {
        writer: index % 5 for index, writer in enumerate(sorted({sample.writer for sample in samples}))
    }
    for fold in range(5):
        yield (
            [s for s in samples if fold_of[s.writer] != fold],
            [s for s in samples if fold_of[s.writer] == fold],
        )


def five_drawers(samples: list[Sample]) -> Iterator[Split]:
    yield [s for s in samples if int(s.writer[-2:]) <= 5], [s for s in samples if int(s.writer[-2:]) > 5]


def own(samples: list[Sample], count: int) -> Iterator[Split]:
    """For each writer: their first `count` samples of each label, and their others."""
    for written in by_writer(samples):
        seen: Counter[str | None] = Counter()
        split: Split = ([], [])
        for sample in written:
            seen[sample.label] += 1
            split[seen[sample.label] > count].append(sample)
        yield split


def errors(model: Model, samples: list[Sample]) -> int:
    return sum(r.label != s.label for r, s in zip(model.recognize_many(samples), samples, strict=True))


def calibration_error(results: list[inklab.Result], samples: list[Sample]) -> float:
    """The expected calibration error over 15 equal bins of the best guess's probability."""
    claimed = np.array([result.probability for result in results])
    right = np.array([result.label == sample.label for result, sample in zip(results, samples, strict=True)])
    bins = np.minimum(claimed * 15, 14).astype(int)
    return float(np.abs(np.bincount(bins, claimed - right)).sum() / len(samples))


def trained_tasks(seed: int = 0) -> Iterator[Task]:
    for protocol, name, split, peer, goal in (
        ("5-fold", "pendigits", five_folds, 120, 12),
        ("5-fold", "digilets-letters", five_folds, 355, 175),
        ("5-fold", "mmg-gestures", five_folds, 212, 5),
        ("5 drawers", "omniglot", five_drawers, 293, 70),
        ("own 3", "pendigits", partial(own, count=3), 41, 15),
        ("own 2", "digilets-letters", partial(own, count=2), 57, 28),
    ):
        runs = ((inklab.train(training, seed=seed), test) for training, test in split(corpus(name)))
        yield f"{protocol}: {name}", peer, goal, runs


def starter_tasks() -> Iterator[Task]:
    starter = inklab.load_model()
    for name, peer, goal in zip(STRANGERS, (25, 13, 61), (6, 6, 26), strict=True):
        yield f"strangers: {name}", peer, goal, [(starter, corpus(name))]


def tasks() -> Table:
    yield (
        "Task",
        "Tested",
        "Best peer",
        "Goal",
        *map("+".join, ENGINE_SETS[:-1]),
        "combined",
        "Rejected",
        "ECE",
    )
    for name, peer, goal, runs in chain(starter_tasks(), trained_tasks()):
        counts, results, tested = np.zeros(len(ENGINE_SETS), int), [], []
        for model, test in runs:
            for column, names in enumerate(ENGINE_SETS):
                counts[column] += errors(
                    replace(model, engines={key: model.engines[key] for key in names}), test
                )
            results += model.recognize_many(test)
            tested += test
        rejected = np.mean([result.rejected for result in results])
        ece = calibration_error(results, tested)
        yield (
            name,
            f"{len(tested):,}",
            peer,
            goal,
            *counts[:-1],
            f"**{counts[-1]}**",
            f"{rejected:.1%}",
            f"{ece:.4f}",
        )


def seeds() -> Table:
    """How much of a count is the luck of the default seed."""
    counts = defaultdict(list)
    for seed in SEEDS:
        for name, _, goal, runs in trained_tasks(seed):
            counts[name, goal].append(sum(errors(model, test) for model, test in runs))
    yield ("Task", "Goal", f"Errors with seeds {SEEDS[0]} to {SEEDS[-1]}", "Mean")
    for task, each in counts.items():
        yield (*task, ", ".join(map(str, each)), f"{np.mean(each):.1f}")


def rejection() -> Table:
    starter, digits = inklab.load_model(), [sample for name in STRANGERS for sample in corpus(name)]
    yield ("Model", "not-digits rejected", "Digits rejected")

    def report(name: str, runs: list[tuple[Model, list[Sample]]]) -> tuple[str, ...]:
        junk = [result.rejected for model, _ in runs for result in model.recognize_many(corpus("not-digits"))]
        real = [result.rejected for model, test in runs for result in model.recognize_many(test)]
        return (name, f"{np.mean(junk):.1%}", f"{np.mean(real):.2%}")

    yield report("Starter, on the three stranger sets", [(starter, digits)])
    yield report("Trained on pendigits, on the same", [(inklab.train(corpus("pendigits")), digits)])
    splits = own(corpus("pendigits"), 3)
    yield report("Own 3: pendigits", [(inklab.train(training), test) for training, test in splits])


def adaptation() -> Table:
    starter = inklab.load_model()
    yield ("Adapted to", "Own errors before", "Own errors after", "Others' error rate before", "After")
    for name in ("digilets-digits", "crohme-digits"):
        samples = corpus(name)
        mine, others, other_count = np.zeros(2, int), np.zeros(2, int), 0
        for training, test in own(samples, 2):
            models = starter, inklab.train(training, base=starter)
            strangers = [sample for sample in samples if sample.writer != training[0].writer]
            mine += [errors(model, test) for model in models]
            others += [errors(model, strangers) for model in models]
            other_count += len(strangers)
        yield (name, *mine, *(f"{count / other_count:.2%}" for count in others))


def numbers() -> Table:
    starter, samples = inklab.load_model(), corpus("crohme-numbers")
    yield ("Numbers", "Read exactly")
    yield (len(samples), sum(starter.recognize_number(sample).text == sample.label for sample in samples))


def habits() -> Table:
    starter, samples = inklab.load_model(), [sample for name in STRANGERS for sample in corpus(name)]
    plain = starter.recognize_many(samples)
    yield ("Change to the ink", f"Answers changed, of {len(samples):,}")
    for name, change in HABITS.items():
        rng = np.random.default_rng(0)
        changed = starter.recognize_many([change(sample.strokes, rng) for sample in samples])
        yield (name, sum(before.label != after.label for before, after in zip(plain, changed, strict=True)))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (tasks, seeds, rejection, adaptation, numbers, habits)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(f"The parts are {', '.join(parts)}.")
    for chosen in sys.argv[1:] or parts:
        rows = parts[chosen]()
        print_table(next(rows), rows)
