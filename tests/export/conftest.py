import pytest


@pytest.fixture(scope="session")
def drawing(qapp):
    from gui.output.drawing import QtDrawing

    return QtDrawing()
