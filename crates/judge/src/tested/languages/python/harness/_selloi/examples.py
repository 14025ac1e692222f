"""Runs the statements of a doctest in the submission's own namespace."""

from __future__ import annotations

import sys

from . import values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any


class Examples:
    """A doctest file in progress."""

    def __init__(self, namespace: dict[str, Any], path: str) -> None:
        self.namespace = namespace
        self.path = path
        self.code: CodeType | None = None
        self.result: object = None

    def run(self, mode: str, definitions: str, source: str) -> dict[str, object]:
        """Run one statement, and return its report."""
        if definitions:
            try:
                exec(compile(definitions, "<definition>", "exec"), self.with_processors())
            except Exception as error:
                from .checks import crash

                # A definition may well build on a class that the submission lacks.
                return {"value_check": crash(ours=isinstance(error, SyntaxError))}
        self.result = None
        try:
            try:
                self.code = compile(source, "<doctest>", "eval")
            except SyntaxError:
                self.code = compile(source, "<doctest>", "exec")
            self.result = self.again()
            return {"value": ["unknown", repr(self.result)] if mode == "repr" else values.encode(self.result)}
        except BaseException as error:
            return {"exception": values.thrown(error, self.path)}

    def again(self) -> object:
        """Run the last statement, and return its value."""
        assert self.code
        return eval(self.code, self.namespace)

    def with_processors(self) -> dict[str, Any]:
        """Return the namespace, with the standard processors in it."""
        from . import processors

        for name in ("OutputProcessor", "FileContentChecker", "ImageRenderer"):
            self.namespace.setdefault(name, getattr(processors, name))
        return self.namespace

    def process(self, facts: str, *sources: str) -> dict[str, object]:
        """Let processors decide on the last statement, and return the report."""
        from .outcome import Outcome

        outcome = Outcome(self, *eval(facts, {}))
        stdout = sys.stdout
        try:
            for source in sources or ("OutputProcessor()",):
                outcome.submit_to(source)
        finally:
            sys.stdout = stdout
        return {"checks": outcome.checks}
