"""Calls teachers' check functions and oracles."""

from __future__ import annotations

import os
import sys

from evaluation_utils import ConvertedOracleContext

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

TEXTS = ("readable_expected", "readable_actual", "dsl_expected", "dsl_actual")
_compiled: dict[str, CodeType] = {}


def check(file: str, name: str, values: str, language: str, locale: str) -> dict[str, object]:
    """Call a check function on the expected value, the actual value and its own arguments."""

    def call() -> object:
        os.chdir("/home/runner/judge")
        path = f"{ConvertedOracleContext.evaluation_directory}/{file}"
        if path not in _compiled:
            sys.path.append(os.path.dirname(path))
            with open(path, "rb") as source:
                _compiled[path] = compile(source.read(), file, "exec", dont_inherit=True)
        scope: dict[str, Any] = {"__name__": "builtins"}
        exec(_compiled[path], scope)
        names = {"Decimal": __import__("decimal").Decimal} if "Decimal(" in values else {}
        expected, actual, *arguments = eval(values, names)
        return scope[name](ConvertedOracleContext(expected, actual, language, locale), *arguments)

    return answer(call)


def answer(call: Callable[[], Any]) -> dict[str, object]:
    """Return the report on what a teacher's function returns or raises."""
    try:
        result = call()
        if not hasattr(result, "result"):
            return {"crash": f"The function returned {result!r}, not an EvaluationResult."}
        texts = {key: str(text) for key in TEXTS if (text := getattr(result, key, None)) is not None}
        return {"result": bool(result.result), "messages": [_message(m) for m in result.messages], **texts}
    except BaseException:
        return {"crash": __import__("traceback").format_exc()}


def _message(message: Any) -> object:
    if not hasattr(message, "description"):
        return str(message)
    permission = message.permission and ("student" if message.permission == "student" else "staff")
    return {"description": str(message.description), "format": str(message.format), "permission": permission or None}
