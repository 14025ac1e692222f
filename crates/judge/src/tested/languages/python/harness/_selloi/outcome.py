"""What a statement gave and should have given, as the processors see and change it."""

from __future__ import annotations

from .checks import crash
from .typed import equal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .examples import Examples


class Outcome:
    """The channels of one example."""

    def __init__(self, examples: Examples, *facts: Any) -> None:
        self.examples = examples
        self.returned, stdout, printed, self.verdicts, self.files = facts
        self.expected: dict[str, Any] = {"stdout": stdout}
        self.generated: dict[str, Any] = {"stdout": printed, "return": examples.result}
        self.checks: dict[str, dict[str, Any]] = {}
        self.raised = "exception" in self.verdicts
        self.channel = "exception" if self.raised else "return"

    def check(self, channel: str) -> dict[str, Any]:
        """Return the report on a channel, which is right until a processor says otherwise."""
        return self.checks.setdefault(channel, {"result": True, "messages": []})

    def decide(self, channel: str, right: object) -> None:
        """Note one processor's verdict on a channel."""
        self.check(channel)["result"] &= bool(right)

    def is_right(self) -> bool:
        """Whether nothing is wrong so far."""
        return bool(self.verdicts.get("exception", True)) and all(check["result"] for check in self.checks.values())

    def submit_to(self, source: str) -> None:
        """Let the processor that `source` makes decide."""
        namespace = self.examples.with_processors()
        ours = True
        try:
            processor = eval(source.strip(), namespace)
            processor._outcome = self
            if not self.raised:
                self.expected["return"] = self._expected_value(processor.expected_type)
                # A processor that fails on the expected value itself is broken; on another, it has met a wrong one.
                ours = False
                ours = equal(self.expected["return"], self.examples.result, 0.0)
                processor.evaluateStdout()
                processor.evaluateReturn()
            processor.renderOutput()
        except BaseException:
            failure = crash(ours=ours and not self.raised)
            check = self.check(self.channel)
            check.update(failure, messages=check["messages"] + failure.get("messages", []))

    def _expected_value(self, expected_type: object) -> object:
        try:
            return eval(self.returned.strip() or "None", self.examples.namespace)
        except Exception:
            # Text may stand without quotes; and a value that the submission cannot build is one that it did not give.
            return self.returned if expected_type is str else _Written(self.returned)


class _Written:
    """An expected value that is only known by how it is written."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text
