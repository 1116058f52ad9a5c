import pytest


@pytest.fixture
def any_size(monkeypatch):
    """Vulkan lets a host bind less than a block declares, though `dispatch` refuses to."""
    monkeypatch.setattr("spvmod.runtime.inputs.block_dtypes.check_size", lambda *_, **__: None)
