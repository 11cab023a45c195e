import pytest

from calc_tools.samples import SAMPLES
from gui.look.words import use_language
from tests.gui.user import User


@pytest.fixture
def visit(qtbot):
    """Opens windows. An exception in any slot or event fails the test."""
    users = []

    def start(*args, **options):
        users.append(User(*args, **options))
        return users[-1]

    yield start
    for each in users:
        each.leave()
    use_language("en")


@pytest.fixture
def user(visit):
    return visit("en")


@pytest.fixture
def sample():
    return lambda name, language="ja": next(each for each in SAMPLES if each.name == name).path(language)


@pytest.fixture
def filled(user):
    """A window with a small table: three lots of two, on two machines."""
    rows = ["L1\tA\t10.1\t5", "L1\tB\t10.4\t6", "L2\tA\t9.9\t7", "L2\tB\t10.3\t8", "L3\tA\t10.0\t9", "L3\tB\t10.5\t4"]
    user.paste("\n".join(["Lot\tMachine\tDiameter\tWeight", *rows]))
    return user
