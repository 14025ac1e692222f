"""One fresh run of the submission, step by step."""

import gc
import io
import os
import sys
from types import ModuleType

from . import streams, values, wire
from .examples import Examples
from .submission import Submission

# Teachers' own code may use these without importing them.
PROVIDED = {"Decimal": "from decimal import Decimal", "importlib": "import importlib", "builtins": "import builtins"}


class Context:
    """The submission's module, and the variables of the tests."""

    def __init__(self, submission: Submission, flags: list[str]) -> None:
        self.submission = submission
        self.flags = flags
        self.pid = os.getpid()
        self.module = ModuleType("__main__" if "main" in flags else submission.name)
        self.module.__file__ = submission.path
        self.scope: dict[str, object] = {submission.name: self.module, "sys": sys}
        self.examples = Examples(vars(self.module), submission.path)

    def run(self, before: str) -> int:
        """Serve commands until the context ends, and return its exit code."""
        sys.argv = [self.submission.path]
        sys.modules[self.submission.name] = sys.modules[self.module.__name__] = self.module
        prompts = "prompts" in self.flags or "doctest" in self.flags
        streams.start(buffered=self.submission.imports_little(), prompts=prompts)
        try:
            return self._serve(before)
        except SystemExit as stop:
            if stop.code is None or isinstance(stop.code, int):
                return (stop.code or 0) & 0xFF
            print(stop.code, file=sys.stderr)
            return 1

    def _serve(self, before: str) -> int:
        try:
            self._execute_block(before)
            if "main" not in self.flags:
                exec(self.submission.code, vars(self.module))
        except SystemExit:
            raise
        except BaseException as error:
            self.report(exception=values.thrown(error, self.submission.path))
            return 1
        self.report()
        while (command := wire.receive()) and command[0] == "step":
            self.report(**self.step(*command[2:]))
        try:
            self._execute_block(command[1] if command else "")
        except Exception as error:
            print(f"{type(error).__name__}: {error}", file=sys.stderr)
            return 1
        return 0

    def report(self, **fields: object) -> None:
        """Send a report, after all that was printed."""
        streams.flush()
        if os.getpid() != self.pid:
            os._exit(0)  # A child that the submission forked has run to its end.
        wire.report(**fields)

    def step(self, mode: str, *fields: str) -> dict[str, object]:
        """Do one step, and return its report."""
        if mode in ("example", "process"):
            return self.examples.run(*fields) if mode == "example" else self.examples.process(*fields)
        value_oracle, exception_oracle, rest = fields[:3], fields[3:6], fields[6:]
        report: dict[str, object] = {}
        raised = None
        try:
            if mode == "main":
                sys.argv += rest
                exec(self.submission.code, vars(self.module))
            elif mode == "run":
                exec(self._provided(rest[0]), self.scope)
            elif value_oracle[0]:
                report["value_check"] = self._ask(*value_oracle, actual=eval(self._provided(rest[0]), self.scope))
            else:
                report["value"] = values.encode(eval(self._provided(rest[0]), self.scope))
        except SystemExit:
            raise
        except BaseException as error:
            raised = error
            report["exception"] = values.thrown(error, self.submission.path)
        if exception_oracle[0]:
            report["exception_check"] = self._ask(*exception_oracle, actual=raised)
        return report

    def _ask(self, *oracle: str, actual: object) -> dict[str, object]:
        from .checks import answer, crash

        module, name, arguments = oracle
        try:
            function = vars(__import__(module))[name]
        except (SyntaxError, ModuleNotFoundError, KeyError):
            return crash(ours=True) | {"unusable": True}
        except Exception:
            return crash(ours=True)  # It may import a name that the submission lacks.
        return answer(lambda: function(actual, *eval(f"[{arguments}]", self.scope)))

    def _provided(self, source: str) -> str:
        for name, statement in PROVIDED.items():
            if name in source and name not in self.scope:
                exec(statement, self.scope)
        return source.strip()

    def _execute_block(self, source: str) -> None:
        if source:
            try:
                code = compile(self._provided(source), "<test>", "exec")
            except IndentationError:
                # TESTed pastes the block into a function, so teachers indent all lines but the first.
                code = compile(f"if True:\n    {source}", "<test>", "exec")
            exec(code, self.scope)

    def exit(self) -> None:
        """Do what Python does when a program ends, short of ending the process."""
        if "threading" in sys.modules:
            sys.modules["threading"]._shutdown()
        if "atexit" in sys.modules:
            sys.modules["atexit"]._run_exitfuncs()
        if "neutral" not in self.flags or not self.submission.leaves_no_trace():
            _flush_open_files()
        self.scope.clear()
        for name in (self.submission.name, "__main__"):
            if sys.modules.get(name) is self.module:
                del sys.modules[name]
        del self.module, self.examples
        gc.collect()
        streams.stop()


def _flush_open_files() -> None:
    # The collector may close a file's layers in the wrong order, which loses what they hold.
    for thing in gc.get_objects():
        if type(thing) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
            try:
                thing.flush()
            except (OSError, ValueError):
                continue
