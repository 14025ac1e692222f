"""Serves one submission: compiles it once, and gives each context a fresh state."""

import gc
import os
import sys
from _warnings import filters

from . import streams, wire
from .context import Context
from .submission import Submission

WORKDIR = "/home/runner/workdir"
SIGKILL = 9
# The harness's own calls must not count against the submission.
OWN_FRAMES = 10


def serve() -> None:
    """Answer commands until the judge goes."""
    sys.set_int_max_str_digits(0)
    sys.setrecursionlimit(sys.getrecursionlimit() + OWN_FRAMES)
    sys.stdout.reconfigure(write_through=True)  # type: ignore[union-attr]
    # What the compiler warns of is the linter's job; on stderr it would fail a right answer.
    filters.insert(0, ("ignore", None, SyntaxWarning, None, 0))
    # Python shows these only for `__main__`, which under TESTed a submission never is.
    filters.insert(0, ("ignore", None, DeprecationWarning, None, 0))
    compile("pass", "<warm-up>", "exec")
    gc.freeze()
    wire.report(ready=True)
    submission = None
    while command := wire.receive():
        match command:
            case ["load", name, source, path]:
                submission = _load(name, source, path)
            case ["begin", _, flags, before] if submission:
                wire.report(**_run(submission, flags.split(), before))
            case ["check" | "evaluate" as verb, *fields]:
                from . import checks

                answer = getattr(checks, verb)(*fields)
                streams.flush()
                wire.report(value_check=answer)
            # Anything else was meant for a context that ended early.


def _load(name: str, source: str, path: str) -> Submission | None:
    try:
        with open(source, "rb") as file:
            submission = Submission(name, file.read(), path)
    except SyntaxError as error:
        problem = {"message": f"{type(error).__name__}: {error.msg}", "line": error.lineno or None}
        wire.report(problems=[problem | {"column": max(error.offset or 1, 1)}])
    except (ValueError, RecursionError, MemoryError, OverflowError) as error:
        wire.report(problems=[{"message": f"{type(error).__name__}: {error}"}])
    else:
        wire.report(ready=True)
        return submission
    return None


def _run(submission: Submission, flags: list[str], before: str) -> dict[str, int]:
    """Run a context, and return the report on its end."""
    os.chdir(WORKDIR)
    if WORKDIR not in sys.path:
        submission.preload()
        sys.path.insert(0, WORKDIR)
        streams.flush()
        gc.freeze()
    if "last" in flags or ("neutral" in flags and submission.leaves_no_trace()):
        return {"exit": _run_here(submission, flags, before)}
    if (child := os.fork()) == 0:
        code = 1
        try:
            code = _run_here(submission, flags, before)
        finally:
            os._exit(code)
    wire.forget()
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    try:
        os.kill(-1, SIGKILL)  # Whatever the context left running. It reaches no further than the sandbox.
    except ProcessLookupError:
        pass
    return {"exit": code} if code >= 0 else {"signal": -code}


def _run_here(submission: Submission, flags: list[str], before: str) -> int:
    submission.restore()
    context = Context(submission, flags)
    code = context.run(before)
    context.exit()
    return code
