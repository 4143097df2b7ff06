from collections import Counter, defaultdict

import pytest

import inklab
from evaluation_samples import altered, few, noisy
from inklab import Cancelled, InkError
from inklab.evaluation import evaluate, learning_curve, sweep
from inklab.synthetic import digits


@pytest.fixture(scope="module")
def evaluation():
    return evaluate(noisy(), folds=3, seed=3, settings={"states": 8})


def by_hand(samples, **options):
    """By engine, how often each (label, guess) occurs in three folds of writers."""
    writers = sorted({sample.writer for sample in samples})
    pairs = defaultdict(Counter)
    for fold in range(3):
        test = [sample for sample in samples if writers.index(sample.writer) % 3 == fold]
        model = inklab.train([sample for sample in samples if sample not in test], **options)
        for engine in ("combined", *model.engines):
            pairs[engine].update((each.label, model.recognize(each.strokes, engine).label) for each in test)
    return pairs


def errors(pairs):
    return sum(number for (label, guess), number in pairs.items() if label != guess)


def test_counts_equal_those_made_by_hand(evaluation):
    expected = by_hand(noisy(), seed=3, settings={"states": 8})
    assert evaluation.engines == ["combined", "hmm", "lvq", "shape"]
    for engine, pairs in expected.items():
        assert evaluation.confusion(engine) == pairs
        assert evaluation.score(engine).errors == errors(pairs) > 0


@pytest.mark.parametrize(("preset", "engine"), [("classic-hmm", "hmm"), ("classic-lvq", "lvq")])
def test_a_classic_preset_scores_its_one_engine(preset, engine):
    evaluation = evaluate(noisy(), folds=3, preset=preset)
    assert evaluation.engines == [engine]
    assert evaluation.confusion() == by_hand(noisy(), preset=preset)[engine]


def test_breakdowns_and_cells_hold_the_right_samples(evaluation):
    misread = evaluation.misread()
    for by, key in {
        "label": lambda s: s.label,
        "writer": lambda s: s.writer,
        "strokes": lambda s: len(s.strokes),
    }.items():
        scores = evaluation.breakdown(by)
        assert {name: score.samples for name, score in scores.items()} == Counter(map(key, evaluation.tested))
        assert Counter({name: score.errors for name, score in scores.items()}) == Counter(map(key, misread))
    assert {
        each for label, guess, _ in evaluation.mistakes() for each in evaluation.cell(label, guess)
    } == set(misread)


def test_a_label_missing_from_a_fold_is_an_error_with_a_note():
    (stray,) = few(1, labels="4")
    evaluation = evaluate([*few(), stray], folds=2)
    assert stray in evaluation.misread()
    assert "1 sample with a label that their fold had no training sample of: '4'" in evaluation.notes[0]


def test_unlabelled_samples_and_duplicates_are_kept_out_of_training():
    samples = few(writers=2)
    copy, blank = altered(samples[0], writer="synthetic-2"), altered(few(seed=1)[0], label=None)
    evaluation = evaluate([*samples, copy, blank], folds=2)
    assert (evaluation.samples, evaluation.seen) == (len(samples) + 1, 0)
    assert evaluation.notes == [
        "Kept 2 exact duplicates of tested ink out of training.",
        "Left out 1 of the samples for having no label.",
    ]


def test_a_model_tested_on_its_own_training_samples_says_so():
    seen, unseen = few(4), few(2, seed=1)
    model = inklab.train(seen)
    assert evaluate(unseen, model=model).notes == []
    for options in ({"model": model}, {"base": model, "folds": 2}):
        assert "already trained on 12 of the tested samples" in evaluate(seen + unseen, **options).notes[0]


def test_a_separate_source_is_all_that_is_tested():
    test = few(2, seed=1)
    evaluation = evaluate(few(), test=test)
    assert evaluation.tested == test
    assert evaluation.notes == ["The two sources share 2 writers."]


def test_one_label_can_adapt_the_starter():
    evaluation = evaluate(few(4, labels="7"), base=inklab.load_model(), folds=2)
    assert (evaluation.samples, evaluation.errors) == (4, 0)


@pytest.mark.parametrize(
    ("samples", "options", "message"),
    [
        ([], {}, "no labelled samples"),
        (few(labels="7"), {}, "every sample has the label '7'"),
        (few(1, labels="01"), {}, "too few samples"),
        (few(), {"test": few()}, "nothing is left to train on"),
        (few(), {"folds": 1}, "at least 2 folds"),
        (few(), {"protocol": "jackknife"}, "no protocol 'jackknife'"),
        (few(), {"engine": "svm"}, "no engine 'svm'"),
        (few(), {"settings": {"states": 0}}, "states must be"),
    ],
)
def test_what_cannot_be_evaluated_is_explained(samples, options, message):
    with pytest.raises(InkError, match=message):
        evaluate(samples, **options)


def test_progress_rises_and_can_cancel():
    fractions = []

    def watch(fraction, step):
        fractions.append(fraction)
        if fraction > 0.6:
            raise Cancelled

    with pytest.raises(Cancelled):
        evaluate(few(), progress=watch)
    assert fractions == pytest.approx(sorted(fractions))


def test_a_sweep_matches_separate_evaluations(evaluation):
    curve = sweep(evaluation.focus("hmm"), "states", [2])
    assert list(curve.points) == [2, 8]
    assert curve.points[2].errors == errors(by_hand(noisy(), seed=3, settings={"states": 2})["hmm"])
    assert curve.points[8] == evaluation.score("hmm")
    with pytest.raises(InkError, match="cannot sweep 'colour'"):
        sweep(evaluation, "colour")


def test_a_rising_curve_says_to_collect_more():
    # Each label is five unlike shapes, and a shape that has not been trained on can only be guessed.
    samples = [
        altered(each, label="even" if each.label in "02468" else "odd") for each in digits(7, writers=1)
    ]
    samples[-1].label = "even"  # One error stays, or there would be nothing left to gain.
    evaluation = evaluate(samples[:10], test=samples[10:], preset="classic-lvq", settings={"prototypes": 5})
    curve = learning_curve(evaluation)
    assert list(curve.points) == [2, 4, 6, 10]
    assert curve.points[10] == evaluation.score()
    assert curve.answer.startswith("Yes. Going from 6 to 10 training samples")


@pytest.mark.parametrize(("tested", "answer"), [(4, "Only to be sure."), (200, "No.")])
def test_no_errors_settle_the_question_only_with_enough_samples(tested, answer):
    samples = few(tested // 2 + 2, 1, "01")
    assert learning_curve(evaluate(samples[:4], test=samples[4:])).answer.startswith(answer)
