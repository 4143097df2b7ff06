import pytest

from inklab_app.canvas import Canvas


@pytest.fixture
def canvas(qtbot):
    canvas = Canvas()
    qtbot.addWidget(canvas)
    canvas.resize(400, 360)
    with qtbot.waitExposed(canvas):
        canvas.show()
    return canvas
