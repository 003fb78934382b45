"""What `make test` leaves to `make test-full`."""

import os

import pytest

IS_FULL = os.environ.get("SVT_FULL") == "1"
slow = pytest.mark.skipif(not IS_FULL, reason="slow; run: make test-full")
