import pytest

import inklab
from inklab import InkError
from inklab.formats import scan


@pytest.mark.parametrize(
    ("name", "count", "label", "writer", "strokes"),
    [
        ("unipen/pendigits-first-20.tra", 20, "8", "12", 1),
        ("unipen/UJIpenchars-w01", 124, "a", "", 1),
        ("unipen/lipi-000005t01.txt", 1, None, "4", 2),
        ("inkml/crohme-18_em_0.inkml", 11, "x", "18", 1),
        ("inkml/crohme-18_em_10.inkml", 2, "2", "18", 1),
        ("inkml/crohme-MfrDB0001.inkml", 3, "1", "User001", 1),
        ("inkml/word_output.xml", 1, None, "", 1),
        ("inkml/onenote_web.xml", 1, None, "", 6),
        ("inkml/inkmljs-ink1.xml", 1, None, "", 13),
        ("quickdraw/star-raw.ndjson", 5, "star", "", 1),
        ("quickdraw/cat-simplified.ndjson", 5, "cat", "", 9),
        ("dollar/one-check02.xml", 1, "check", "2", 1),
        ("dollar/n-arrowhead-01.xml", 1, "arrowhead", "10", 2),
        ("zinnia/pendigits-first-10.s", 10, "8", "", 1),
    ],
)
def test_a_real_file_and_its_first_sample(test_data, name, count, label, writer, strokes):
    samples = inklab.read(test_data / "formats" / name)
    first = samples[0]
    assert (len(samples), first.label, first.writer, len(first.strokes)) == (count, label, writer, strokes)


def test_a_broken_real_file_is_named_and_its_neighbours_read(test_data):
    with pytest.raises(InkError, match=r"line 15: .*not well-formed"):
        inklab.read(test_data / "formats/inkml/crohme-MfrDB0104.inkml")
    found = scan(test_data / "formats")
    assert (len(found.samples), len(found.problems)) == (186, 1)


@pytest.mark.parametrize(("name", "least"), [("pendigits-first-20.tra", 19), ("UJIpenchars-w01", 18)])
def test_real_digits_come_the_right_way_up(test_data, name, least):
    digits = [sample for sample in inklab.read(test_data / "formats/unipen" / name) if sample.label.isdigit()]
    results = inklab.load_model().recognize_many(digits)
    assert len(digits) == 20
    assert sum(result.label == sample.label for result, sample in zip(results, digits, strict=True)) >= least
