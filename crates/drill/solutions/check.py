from evaluation_utils import EvaluationResult


def evaluate(context):
    return EvaluationResult(context.actual % 9 == context.expected % 9)
