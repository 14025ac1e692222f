// The types that teachers' oracles return, under the names that TESTed gives them.
namespace Tested;

public record Message(string Description, string Format = "text", string? Permission = null);

public record EvaluationResult(
    bool Result,
    string? ReadableExpected = null,
    string? ReadableActual = null,
    List<Message>? Messages = null,
    string? DslExpected = null,
    string? DslActual = null)
{
    public List<Message> Messages { get; init; } = Messages ?? [];
}
