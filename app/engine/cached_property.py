"""A `cached_property` that takes no lock."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class cached_property(Generic[T]):  # noqa: N801
    """Equivalent of `functools.cached_property` in Python 3.12 and later.

    In 3.11 all instances of a class share one lock per property. One request's long computation
    would block the others, and would deadlock if the CPU scheduler suspended it inside the lock.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, _owner: type | None = None) -> T:
        if instance is None:  # Accessed on the class, for example by help().
            return self  # type: ignore[return-value]
        value = instance.__dict__[self._compute.__name__] = self._compute(instance)
        return value
