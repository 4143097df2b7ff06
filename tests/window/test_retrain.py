"""Retraining, going back, and what a restart keeps."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from inklab.synthetic import digits
from pens import eight


def test_retrain_adds_to_the_starter_and_survives_a_restart(user):
    starter = user.recognizer.model
    user.draw("4")
    digest = user.canvas.ink().digest
    user.press("4")
    user.retrain()
    user.wait_for(lambda: "too few" in user.page.model_panel.note.text().lower())
    user.launch()
    assert set(user.recognizer.model.trained_on.tolist()) == {*starter.trained_on.tolist(), digest}
    assert user.page.save_bar.labels.buttons["4"].count == 1
    user.draw("2")
    assert user.guess.text == "2"


def test_mine_alone_refreshes_the_panels_and_one_click_goes_back(user):
    panel = user.page.model_panel
    user.own([sample for sample in digits(3) if sample.label in "012"])
    assert not panel.back_button.isEnabled()
    panel.source.buttons["alone"].click()
    user.retrain()
    assert user.page.reading_panel.plot.rows == [0, 1, 2]
    panel.back_button.click()
    user.settle()
    assert len(user.page.reading_panel.plot.rows) == 10
    user.launch()
    assert (user.recognizer.is_starter, user.page.model_panel.source.value) == (True, "alone")
    user.page.model_panel.back_button.click()
    user.settle()
    assert user.recognizer.model.labels == ("0", "1", "2")


def test_a_retrain_reports_accuracy_before_and_after(user):
    user.own(digits(4, seed=77))
    user.page.model_panel.source.choose("alone")
    user.retrain()
    note = user.page.model_panel.note
    user.wait_for(lambda: "Measuring" not in note.text())
    assert "% before" in note.text()


def test_cancel_keeps_the_model(user):
    user.own(digits(4))
    model, panel = user.recognizer.model, user.page.model_panel
    panel.retrain_button.click()
    assert panel.job_bar.isVisible()
    panel.job_bar.cancel_button.click()
    user.settle()
    assert user.recognizer.model is model
    assert panel.retrain_button.isVisible()
    assert not user.recognizer.can_go_back


def test_a_fast_eight_during_a_retrain_keeps_all_its_points(user):
    user.own(digits(4))
    user.page.model_panel.retrain_button.click()
    window, path = user.window.windowHandle(), eight(60).round()
    places = [user.canvas.mapTo(user.window, QPoint(*point)) for point in path.astype(int).tolist()]
    # Through the window's own handle, with 10 ms between timestamps but none between deliveries.
    QTest.mousePress(window, Qt.MouseButton.LeftButton, pos=places[0], delay=10)
    for place in places[1:]:
        QTest.mouseMove(window, place, 10)
    QTest.mouseRelease(window, Qt.MouseButton.LeftButton, pos=places[-1], delay=10)
    user.settle()
    assert np.array_equal(user.canvas.ink().points[:60], path)
    assert user.guess.text == "8"


def test_retraining_after_every_save_learns_every_sample(user):
    user.page.model_panel.automatic.click()
    for digit in "123":
        user.draw(digit)
        user.press(digit)
    user.settle()
    assert {sample.ink.digest for sample in user.collection.samples} <= set(
        user.recognizer.model.trained_on.tolist()
    )


def test_retrain_with_no_samples_says_what_to_do(user):
    user.retrain()
    assert "nothing to train on" in user.window.status.message.text()
    assert user.recognizer.is_starter


def test_a_classic_preset_and_its_settings_drive_the_panels(user):
    user.own(digits(6))
    panel = user.page.model_panel
    panel.options_button.click()
    panel.dialog.presets.setCurrentText("Classic LVQ")
    panel.dialog.form.fields["points"].setValue(12)
    panel.dialog.retrain_button.click()
    user.settle()
    assert (user.recognizer.model.preset, user.recognizer.model.settings["points"]) == ("classic-lvq", 12)
    assert not panel.source.buttons["with starter"].isEnabled()
    user.draw("0")
    assert (user.guess.text, list(user.page.reading_panel.plot.bars)) == ("0", ["lvq"])


def test_a_damaged_kept_model_gives_way_to_the_starter(user, private_home):
    user.own(digits(1))
    user.retrain()
    kept = private_home / "models" / "current.inkmodel"
    kept.write_bytes(kept.read_bytes()[:500])
    user.launch()
    assert "current.inkmodel" in user.window.alert.message.text()
    user.draw("3")
    assert (user.recognizer.is_starter, user.guess.text) == (True, "3")


def test_a_model_that_cannot_be_kept_is_still_used(user, private_home):
    (private_home / "models").touch()
    user.own(digits(1))
    user.retrain()
    assert not user.recognizer.is_starter
    assert "gone after a restart" in user.window.alert.message.text()


def test_an_empty_collection_offers_the_example(user):
    offer = user.page.model_panel.example_button
    assert offer.isVisible()
    offer.click()
    user.settle()
    assert user.page.save_bar.labels.buttons["5"].count == 40
    assert not offer.isVisible()
