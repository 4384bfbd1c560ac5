"""Optional dependencies, and the error that says how to install one."""

from collections.abc import Iterator
from contextlib import contextmanager

from gridwright.errors import MissingExtraError


@contextmanager
def needs_extra(extra: str, job: str) -> Iterator[None]:
    """Wrap the imports of an optional dependency."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f'{job} needs the "{extra}" extra: pip install "gridwright[{extra}]" '
            f'(in a checkout: pip install ".[{extra}]")'
        ) from error
