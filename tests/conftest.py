"""Settings that every test shares."""

import os

from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=10 if os.environ.get("QUICK") else 100,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
