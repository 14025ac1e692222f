"""Results and exceptions, in the forms that reports have."""

import sys
from _json import make_scanner

MAX_DEPTH = 200
# More integers than this are quicker to encode all at once.
FEW = 3
COLLECTIONS = ((list, "list"), (tuple, "tuple"), (set, "set"))


class _Numbers:
    """The settings of the scanner behind `json`, a module that is slow to import."""

    strict = True
    object_hook = object_pairs_hook = parse_constant = None
    parse_int, parse_float = int, float


def numbers(text: str) -> object:
    """Return the lists of numbers that a test has written out."""
    return make_scanner(_Numbers)(text, 0)[0]  # type: ignore[arg-type]


def encode(value: object) -> list[str]:
    """Return a value's flat form: each type followed by a content, or by a length and the items."""
    words: list[str] = []
    # Not recursive, since the submission may have lowered the recursion limit.
    pending = [(value, 0)]
    while pending:
        value, depth = pending.pop()
        if depth > MAX_DEPTH:
            return ["unknown", "<nested too deeply>"]
        kind, content, parts = _describe(value)
        words += kind, content
        if len(parts) > FEW and depth < MAX_DEPTH and set(map(type, parts)) == {int}:
            flat = ["bigint"] * (2 * len(parts))
            flat[1::2] = map(repr, parts)
            words += flat
        elif parts:
            pending += [(part, depth + 1) for part in reversed(parts)]
    return words


def _describe(value: object) -> tuple[str, str, list[object]]:
    if isinstance(value, str):
        return "string", value, []
    if isinstance(value, bool):
        return "boolean", str(value), []
    if isinstance(value, int):
        return "bigint", int.__repr__(value), []
    if isinstance(value, float):
        return "double_precision", float.__repr__(value), []
    if value is None:
        return "nothing", "", []
    for base, kind in COLLECTIONS:
        if isinstance(value, base):
            items: list[object] = list(value)  # type: ignore[call-overload]
            return kind, str(len(items)), items
    if isinstance(value, dict):
        parts = [part for pair in value.items() for part in pair]
        return "dictionary", str(len(parts) // 2), parts
    if "decimal" in sys.modules and isinstance(value, sys.modules["decimal"].Decimal):
        return "fixed_precision", "nan" if value.is_nan() else str(value), []
    return "unknown", repr(value), []


def thrown(error: BaseException, path: str) -> dict[str, object]:
    """Describe an exception, with those of its calls that lie in the file at `path`."""
    frames = []
    trace = error.__traceback__
    while trace:
        code = trace.tb_frame.f_code
        if code.co_filename == path:
            frames.append((trace.tb_lineno or 0, "" if code.co_name == "<module>" else code.co_name))
        trace = trace.tb_next
    try:
        message = str(error)
    except Exception:
        message = "<the exception cannot be printed>"
    return {"type": type(error).__name__, "message": message, "frames": frames}
