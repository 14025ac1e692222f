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


def check(file: str, name: str, values: str, language: str, locale: str, may_read: str) -> dict[str, object]:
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
        context = ConvertedOracleContext(expected, actual, language, locale)
        if may_read:
            context.submission_path = "/home/runner/submission/source"
        return scope[name](context, *arguments)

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
        return crash(ours=True)


def crash(*, ours: bool) -> dict[str, Any]:
    """Report the exception in hand: as an internal error, or as a wrong answer that a check could not take."""
    trace = __import__("traceback").format_exc()
    for_staff = {"description": trace, "format": "code", "permission": "staff"}
    return {"result": False, "crash": trace} if ours else {"result": False, "messages": [for_staff]}


def evaluate(definition: str, texts: str) -> dict[str, object]:
    """Call the output judge's custom function, which is the first that its source defines."""
    expected, generated = (text.splitlines(keepends=True) for text in eval(texts, {}))
    works = False
    try:
        scope: dict[str, Any] = {}
        exec(compile(definition, "<definition>", "exec"), scope)
        function = scope[("\n" + definition).partition("\ndef ")[2].partition("(")[0].strip()]
        try:
            verdict = function(list(expected), generated)
        except Exception:
            function(list(expected), list(expected))
            works = True
            raise
    except BaseException:
        return crash(ours=not works)
    result, messages = verdict if isinstance(verdict, (tuple, list)) and len(verdict) == 2 else (verdict, [])
    return {"result": bool(result), "messages": [messages] if isinstance(messages, str) else list(map(str, messages))}


def _message(message: Any) -> object:
    if not hasattr(message, "description"):
        return str(message)
    permission = message.permission and ("student" if message.permission == "student" else "staff")
    return {"description": str(message.description), "format": str(message.format), "permission": permission or None}
