import pytest

from tests.core.games import sccg_scene, smite2_scene
from tests.core.hall import Hall


@pytest.fixture(params=[sccg_scene, smite2_scene], ids=["sccg", "smite2"])
def scene(request):
    """Makes a match of each shipped game in turn."""
    return request.param


@pytest.fixture
def hall(tmp_path):
    return Hall(tmp_path / "data")
