"""What teachers' check functions and oracles import."""


class Message:
    """A message for the feedback."""

    def __init__(self, description: str, format: str = "text", permission: str | None = None) -> None:
        self.description = description
        self.format = format
        self.permission = permission


class EvaluationResult:
    """Whether an output is right, and how to show it."""

    def __init__(
        self,
        result: bool,
        readable_expected: str | None = None,
        readable_actual: str | None = None,
        messages: list[Message | str] | None = None,
        dsl_expected: str | None = None,
        dsl_actual: str | None = None,
    ) -> None:
        self.result = result
        self.readable_expected = readable_expected
        self.readable_actual = readable_actual
        self.messages = [] if messages is None else messages
        self.dsl_expected = dsl_expected
        self.dsl_actual = dsl_actual


class ConvertedOracleContext:
    """A check function's first argument."""

    execution_directory = "/home/runner/workdir"
    evaluation_directory = "/home/runner/resources"
    # Set only if the check names the `languages` whose code it can read.
    submission_path: str | None = None

    def __init__(self, expected: object, actual: object, programming_language: str, natural_language: str) -> None:
        self.expected = expected
        self.actual = actual
        self.programming_language = programming_language
        self.natural_language = natural_language
