import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from windows import skipped_here

os.environ.setdefault("SIM_CACHE_DIR", str(Path(__file__).parents[1] / ".pytest_cache" / "kernels"))

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    reasons = skipped_here()
    for item in items:
        if reason := reasons.get(item.nodeid.removeprefix("tests/").partition("[")[0]):
            item.add_marker(pytest.mark.skip(reason=reason))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
