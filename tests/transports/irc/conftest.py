import pytest

from tests.harness.irc import Atheme, InspIrcd, NgIrcd
from tests.transports.irc.stage import Stage


@pytest.fixture
async def stage(tmp_path):
    async with Stage(tmp_path) as stage:
        yield stage
    for referee in stage.referees:
        assert "irc line skipped" not in referee.log
        assert "Traceback" not in referee.log


@pytest.fixture
async def ngircd(stage):
    return await stage.start(NgIrcd())


@pytest.fixture
async def inspircd(stage):
    return await stage.start(InspIrcd())


@pytest.fixture
async def atheme(stage, inspircd):
    return await stage.start(Atheme(inspircd))
