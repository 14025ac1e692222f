"""Compares Python objects by type and value, for what the judge cannot compare outside the sandbox."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def equal(expected: Any, actual: Any, tolerance: float) -> bool:
    """Whether two objects have the same types and content."""
    if not has_type(actual, type(expected)):
        return False
    if isinstance(expected, (float, complex)):
        return bool(
            expected == actual or abs(expected - actual) < tolerance or (expected != expected and actual != actual)
        )
    if isinstance(expected, (list, tuple)):
        return len(expected) == len(actual) and all(
            equal(*pair, tolerance) for pair in zip(expected, actual, strict=True)
        )
    if isinstance(expected, dict):
        return expected.keys() == actual.keys() and all(
            equal(expected[key], actual[key], tolerance) for key in expected
        )
    return bool(expected == actual)


def has_type(value: Any, form: Any) -> bool:
    """Whether a value has a type, written as `int`, `[int]`, `(int, str)`, `{str: int}` or `{float}`."""
    if isinstance(form, type):
        return isinstance(value, form) and not (form is int and isinstance(value, bool))
    if not isinstance(value, type(form)):
        return False
    if isinstance(form, tuple):
        return len(value) == len(form) and all(map(has_type, value, form))
    if isinstance(form, dict):
        return not form or all(any(has_type(pair, kinds) for kinds in form.items()) for pair in value.items())
    return not form or all(any(has_type(item, kind) for kind in form) for item in value)
