"""The standard streams of a context."""

import _signal  # type: ignore[import-not-found]
import builtins
import io
import sys

FLUSH_SECONDS = 0.25


def start(*, buffered: bool, prompts: bool) -> None:
    """Give a context streams that hold nothing of an earlier one."""
    sys.stdin = open(0, encoding="utf-8", newline="\n", closefd=False)
    builtins.input = _input_with_prompt if prompts else _input
    if buffered:
        # What a program printed before its endless loop must still show.
        _signal.signal(_signal.SIGALRM, lambda _number, _frame: flush())
        _signal.setitimer(_signal.ITIMER_REAL, FLUSH_SECONDS, FLUSH_SECONDS)
    else:
        sys.stdout = io.TextIOWrapper(io.FileIO(1, "w", closefd=False), "utf-8", write_through=True)
    # As in a new process. A program that wraps `sys.stdout.buffer` anew would otherwise drop the last
    # reference to the old wrapper, which closes that buffer.
    vars(sys).update(__stdin__=sys.stdin, __stdout__=sys.stdout)


def stop() -> None:
    """End a context's use of the streams."""
    _signal.setitimer(_signal.ITIMER_REAL, 0)
    flush()


def flush() -> None:
    """Flush stdout and stderr, whatever the submission has made of them."""
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        try:
            stream.flush()  # type: ignore[union-attr]
        except Exception:
            continue


def _input(_prompt: object = "", /) -> str:
    if line := sys.stdin.readline():
        return line.removesuffix("\n")
    raise EOFError("EOF when reading a line")


def _input_with_prompt(prompt: object = "", /) -> str:
    if prompt != "":
        print(prompt)
    return _input()
