import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from inklab import InkError
from inklab.collection import names
from studies import AWKWARD_LABELS

labels = st.text(st.characters(), min_size=1, max_size=20)


@given(labels)
@example("\udc80")
@example("nul")
def test_a_label_reads_back_from_a_name_that_every_system_allows(label):
    name = names.folder_name(label)
    assert names.label_of(name) == names.label_of(names.respell(name)) == label
    assert re.fullmatch(r"([0-9a-z_-]|%[0-9A-F]{2})+", name)
    assert name not in ("con", "nul", "com1")
    assert not names.is_litter(name)


def test_labels_stay_apart_where_case_is_ignored():
    assert len({names.folder_name(label).lower() for label in AWKWARD_LABELS}) == len(AWKWARD_LABELS)


@pytest.mark.parametrize("name", ["7", "A", "七", "100%", "%FF", "two words"])
def test_a_folder_made_by_hand_is_its_own_label(name):
    assert names.label_of(name) == name


@given(st.text(max_size=15), st.text(max_size=2), st.none() | st.integers(-(10**12), 10**13))
@example("José ~ O'Neil", "pen", 1_800_000_000_123)
def test_a_file_name_keeps_writer_device_and_time(writer, device, milliseconds):
    recorded = None if milliseconds is None else milliseconds / 1000
    name = names.file_name(writer, device, recorded)
    origin = names.origin_of(name)
    assert (origin.writer, origin.device) == (writer, device)
    assert origin.recorded == pytest.approx(recorded, abs=1e-5)
    assert not set(name) & set('<>:"/\\|?* ')


def test_the_longest_names_allowed_fit_and_longer_ones_are_refused():
    assert len(names.folder_name("七" * 28)) <= 255
    assert len(names.file_name("七" * 20, "d" * 30, 0.0)) == 255
    with pytest.raises(InkError, match=r"label .* too long .* limit is 255"):
        names.folder_name("七" * 29)
    with pytest.raises(InkError, match=r"writer .* too long .* limit is 180"):
        names.file_name("w" * 181, "", None)
    with pytest.raises(InkError, match="empty"):
        names.folder_name("")


@pytest.mark.parametrize("name", ["3.csv", "ann_12.txt", "a~b~c~d.csv"])
def test_a_foreign_file_name_says_nothing(name):
    assert names.origin_of(name) == names.Origin()
