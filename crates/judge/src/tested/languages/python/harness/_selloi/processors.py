"""The output processors that teachers use and subclass. Their names are those of Dodona's manual."""

from __future__ import annotations

import io
import sys

from . import wire
from .typed import equal, has_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from .outcome import Outcome


class Translator:
    """Has the judge translate a text to the submission's language."""

    def translate(self, text: str) -> str:
        wire.report(translate=str(text))
        return str(eval(wire.receive()[1], {}))


class OutputProcessor:
    """Compares the return value by type and content, and stdout as text."""

    # A subclass need not call `__init__`.
    _outcome: Outcome
    _parameters: dict[str, Any] = {}
    expected_type: Any = None
    expected_types: list[Any] | None = None
    precision = 2

    def __init__(self, expected_type: Any = None, expected_types: Any = None, precision: int = 2, **more: Any) -> None:
        self.expected_type, self.expected_types, self.precision = expected_type, expected_types, precision
        self._parameters = more

    def evaluateStdout(self) -> None:
        outcome = self._outcome
        outcome.channel = "stdout"
        outcome.decide("stdout", self.checkStdout(outcome.expected["stdout"], outcome.generated["stdout"]))

    def evaluateReturn(self) -> None:
        outcome = self._outcome
        outcome.channel = "return"
        expected, generated = outcome.expected["return"], outcome.generated["return"]
        types = self.expected_types or [type(expected) if self.expected_type is None else self.expected_type]
        # The judge has already accepted a representation, or text that is written out.
        if outcome.verdicts["return"] and not isinstance(expected, (int, float, str, list, tuple, set, dict)):
            expected, types = generated, [type(generated)]
        right = self.checkReturnType(generated, expected_types=types) and self.checkReturnValue(expected, generated)
        outcome.decide("return", right)

    def checkStdout(self, expected: str, generated: str, **_: Any) -> bool:
        return expected.rstrip("\n") == generated.rstrip("\n")

    def checkReturnType(self, generated: Any, expected_types: Any = None, **_: Any) -> bool:
        return any(has_type(generated, form) for form in expected_types or [object])

    def checkReturnValue(self, expected: Any, generated: Any, **_: Any) -> bool:
        # With a choice of types, a whole number may stand for a float, or a tuple for a list.
        for family, widest in (((int, float), float), ((list, tuple), list)):
            if type(expected) is not type(generated) and type(expected) in family and type(generated) in family:
                expected, generated = widest(expected), widest(generated)
        return equal(expected, generated, 10.0**-self.precision)

    def renderOutput(self, **_: Any) -> None:
        """Add to the feedback, once the verdict is known."""

    def getStatus(self) -> str:
        return "AC" if self._outcome.is_right() else "WA"

    def getParameter(self, name: str, default: Any = None) -> Any:
        return self._parameters.get(name, getattr(self, name, default))

    def getTranslator(self) -> Translator:
        return Translator()

    def addMessage(self, message: object, escape: bool = True, **_: Any) -> None:
        entry = {"description": str(message), "format": "plain" if escape else "html"}
        self._outcome.check(self._outcome.channel)["messages"].append(entry)

    def setExpectedOutput(self, channel: str = "return", output: Any = None, **_: Any) -> None:
        self._outcome.expected[channel] = output
        self._outcome.check(channel)["readable_expected"] = repr(output) if channel == "return" else str(output)

    def setGeneratedOutput(self, channel: str = "return", output: Any = None, **_: Any) -> None:
        self._outcome.check(channel)["readable_actual"] = repr(output) if channel == "return" else str(output)

    def setOutput(self, channel: str = "return", expected: Any = None, generated: Any = None, **more: Any) -> None:
        for key, output in (("readable_expected", expected), ("readable_actual", generated)):
            if output is not None:
                self._outcome.check(channel)[key] = "\n".join(map(str, output)) if more.get("split") else str(output)

    def executeStatement(self, channels: Sequence[str] = ("return",), expected_type: Any = None, **_: Any) -> Any:
        stdout, sys.stdout = sys.stdout, (printed := io.StringIO())
        try:
            value = self._outcome.examples.again()
        finally:
            sys.stdout = stdout
        if expected_type is not None and not has_type(value, expected_type):
            raise TypeError(f"{value!r} does not have the expected type")
        outputs = tuple(value if channel == "return" else printed.getvalue() for channel in channels)
        return outputs[0] if len(outputs) == 1 else outputs


class FileContentChecker(OutputProcessor):
    """Also checks the content of a file that the submission wrote."""

    def __init__(
        self, fileName: str, expectedFileName: str = "", ignoreTrailingNewlines: bool = True, **more: Any
    ) -> None:
        super().__init__(**more)
        self.fileName, self.expectedFileName = fileName, expectedFileName
        self.ignoreTrailingNewlines = ignoreTrailingNewlines

    def evaluateReturn(self) -> None:
        super().evaluateReturn()
        known = self._outcome.files
        expected = known.get(self.expectedFileName, known.get(self.fileName))
        if expected is None:
            expected = _read(self.expectedFileName)
        try:
            generated = _read(self.fileName)
        except OSError as error:
            self._outcome.check(self.fileName).update(result=False, readable_expected=expected, messages=[str(error)])
            return
        if self.ignoreTrailingNewlines:
            expected, generated = expected.rstrip("\n"), generated.rstrip("\n")
        self.setOutput(self.fileName, expected, generated)
        self._outcome.decide(self.fileName, expected == generated)


class ImageRenderer(OutputProcessor):
    """Checks that the return value is a matrix of pixels, and shows it."""

    def checkReturnType(self, generated: Any, expected_types: Any = None, **_: Any) -> bool:
        return isinstance(generated, list)

    def checkReturnValue(self, expected: Any, generated: Any, **_: Any) -> bool:
        from .images import as_html

        if image := as_html(generated):
            self.addMessage(image, escape=False)
        return bool(image)


def _read(path: str) -> str:
    with open(path, errors="replace") as file:
        return file.read()
