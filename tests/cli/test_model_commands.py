import json

import numpy as np
import pytest

import inklab
from ink_files import put, run
from inklab import Sample, synthetic


@pytest.fixture
def digits(tmp_path):
    inklab.export(synthetic.digits(3), tmp_path / "digits.ndjson")
    return tmp_path / "digits.ndjson"


def test_recognize_prints_a_json_object_for_each_sample_in_order(digits, capsys):
    status, lines, _ = run(capsys, "recognize", digits, "--json", "--engine", "lvq")
    records = [json.loads(line) for line in lines]
    expected = inklab.load_model().recognize_many(inklab.read(digits), engine="lvq")
    assert status == 0
    assert [record["source"] for record in records] == [f"{digits}:{line}" for line in range(1, 31)]
    assert [(each["label"], each["rejected"]) for each in records] == [
        (each.label, each.rejected) for each in expected
    ]
    assert records[0]["alternatives"][0] == expected[0].alternatives[0]._asdict()


def test_recognize_reads_a_whole_number(tmp_path, capsys):
    by_label = {sample.label: sample for sample in synthetic.digits(1)}
    row = []
    for place, digit in enumerate("2027"):
        points = by_label[digit].ink.points
        row += [
            (each - points.min(axis=0)) / np.ptp(points[:, 1]) + (1.2 * place, 0)
            for each in by_label[digit].strokes
        ]
    inklab.export([Sample(row)], tmp_path / "a.inkml")
    record = json.loads(run(capsys, "recognize", tmp_path / "a.inkml", "--number", "--json")[1][0])
    assert (record["label"], [each["label"] for each in record["characters"]]) == ("2027", list("2027"))


def test_a_trained_model_takes_its_settings_and_reads(digits, tmp_path, capsys):
    model = tmp_path / "models/mine"
    for _ in range(2):  # The second replaces the first.
        assert run(capsys, "train", digits, "-o", model, "--set", "states=6", "--seed", 3)[0] == 0
    assert inklab.load_model(model).settings["states"] == 6
    lines = run(capsys, "recognize", digits, "--model", model)[1]
    assert [line.split("\t")[1] for line in lines] == [sample.label for sample in inklab.read(digits)]


def test_adapting_keeps_the_starters_digits(tmp_path, capsys):
    put(tmp_path, {"in/tick/a.csv": "0,5\n3,9\n9,0\n", "in/loose.csv": "0,0\n1,1\n"})
    _, _, notes = run(capsys, "train", tmp_path / "in", "-o", tmp_path / "m", "--adapt")
    assert set(inklab.load_model(tmp_path / "m").labels) == {*"0123456789", "tick"}
    assert "note: Left out 1 sample with no label." in notes


def test_unlabelled_ink_can_be_recognised_as_it_is_imported(tmp_path, capsys):
    inklab.export([Sample(sample.ink) for sample in synthetic.digits(1)[2:4]], tmp_path / "a.ndjson")
    run(capsys, "import", tmp_path / "a.ndjson", "--into", tmp_path / "study", "--recognize")
    assert [sample.label for sample in inklab.read(tmp_path / "study")] == ["2", "3"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["train", "-o", "digits.ndjson"], "is not a model"),
        (["train", "-o", "m", "--set", "states"], "NAME=NUMBER"),
        (["train", "-o", "m", "--set", "states=0"], "from 2 to 32"),
        (["train", "-o", "m", "--preset", "best"], "no preset 'best'"),
        (["recognize", "--engine", "svm"], "svm"),
        (["recognize", "--model", "digits.ndjson"], "digits.ndjson"),
    ],
)
def test_a_mistaken_option_gets_one_line(digits, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(digits.parent)
    status, output, (error,) = run(capsys, *arguments, digits)
    assert (status, output, cause in error) == (1, [], True)
    assert len(inklab.read(digits)) == 30
