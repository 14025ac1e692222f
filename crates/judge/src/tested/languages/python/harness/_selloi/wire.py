"""Commands come in on descriptor 3, and reports go out on descriptor 4."""

from _json import encode_basestring
from os import read, write

_unread = bytearray()


def receive() -> list[str]:
    """Return the fields of the next command, or none if the judge has gone."""
    searched = 0
    while (end := _unread.find(0x1E, searched)) < 0:
        searched = len(_unread)
        if not (more := read(3, 1 << 16)):
            return []
        _unread.extend(more)
    command = _unread[:end].decode(errors="replace")
    del _unread[: end + 1]
    return command.split("\x1f")


def forget() -> None:
    """Drop what was read ahead, which a forked child deals with."""
    _unread.clear()


def report(**fields: object) -> None:
    """Send one line of JSON."""
    rest = memoryview((_json(fields) + "\n").encode(errors="surrogatepass"))
    while rest:
        rest = rest[write(4, rest) :]


def _json(value: object) -> str:
    if isinstance(value, str):
        return encode_basestring(value)
    if isinstance(value, dict):
        return "{" + ",".join([f'"{key}":{_json(item)}' for key, item in value.items()]) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join(map(encode_basestring if set(map(type, value)) == {str} else _json, value)) + "]"
    return "null" if value is None else str(value).lower()
