from tests.networks.soak import soak


async def test_a_short_soak(tmp_path):
    await soak(tmp_path, kills=8, restarts=1, freezes=2, seed=1)
