"""Whole numbers: boxes, corrections and copying."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

import inklab


@pytest.fixture
def number(user):
    user.page.mode.buttons["number"].click()
    for place, digit in enumerate("203"):
        user.draw(digit, left=20 + 100 * place, size=90)
    user.wait_for(lambda: user.guess.text == "203")
    return user.page.number


def tap(user, part):
    user.mouse.stroke([part.box.center().toTuple()])


def test_a_number_is_boxed_and_can_be_copied(user, number):
    assert [part.box.left() // 100 for part in number.parts] == [0, 1, 2]
    user.press("c", Qt.KeyboardModifier.ControlModifier)
    assert QGuiApplication.clipboard().text() == "203"


def test_a_tap_corrects_a_box_and_saves_only_its_strokes(user, number):
    before = user.canvas.ink().digest
    tap(user, number.parts[1])
    user.press("6")
    assert (user.guess.text, user.canvas.ink().digest, user.files()) == ("263", before, [])
    user.press(Qt.Key.Key_Return)
    user.press(Qt.Key.Key_Return)
    [stored] = inklab.read(user.collection.collection.folder)
    assert (stored.label, stored.ink.digest) == ("6", number.parts[1].ink.digest)


def test_a_correction_outlives_further_writing(user, number):
    user.press(Qt.Key.Key_Right)
    user.press("9")
    user.draw("6", left=320, size=90)
    user.wait_for(lambda: user.guess.text == "9036")


def test_a_label_key_never_saves_a_whole_number_as_one_sample(user, number):
    user.press("2")
    assert user.files() == []
    assert "Tap the box" in user.window.status.message.text()


def test_clearing_removes_the_boxes(user, number):
    user.press(Qt.Key.Key_Escape)
    assert number.parts == []
