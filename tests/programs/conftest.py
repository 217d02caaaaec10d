import pytest

from switchbook.measuring.toolchain import find_toolchain


@pytest.fixture(scope="session", params=["native", "aarch64"])
def either(request):
    """Each architecture's toolchain in turn."""
    return find_toolchain() if request.param == "native" else request.getfixturevalue("aarch64")
