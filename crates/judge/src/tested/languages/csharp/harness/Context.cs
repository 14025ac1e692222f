using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using Tested;

namespace Selloi;

/// <summary>One fresh run of the submission. The tests' generated code calls these methods, step by step.</summary>
public sealed class Context
{
    /// <summary>A <c>step</c> command's fields before the program's arguments.</summary>
    const int StepFields = 9;

    readonly Assembly assembly;
    readonly string submission;
    readonly Func<string[]> receive;
    readonly Action<Fields> report;
    string[] command = [];
    Fields outcome = [];
    Exception? thrown;
    bool begun;

    internal Context(Assembly assembly, string submission, Func<string[]> receive, Action<Fields> report) =>
        (this.assembly, this.submission, this.receive, this.report) = (assembly, submission, receive, report);

    /// <summary>The compile server puts this in the place of <see cref="Environment.Exit"/>.</summary>
    [DoesNotReturn]
    public static void Exit(int exitCode) => Program.Exit(exitCode);

    internal void Run(Action<Context> steps)
    {
        try
        {
            steps(this);
        }
        catch (Exception error)
        {
            if (begun) Console.Error.WriteLine($"{error.GetType().Name}: {error.Message}");
            else report(new() { ["exception"] = Values.Thrown(error, submission) });
            Environment.ExitCode = 1;
        }
    }

    public void Begin()
    {
        begun = true;
        report([]);
    }

    /// <summary>Waits for the judge's next <c>step</c> or <c>end</c>.</summary>
    public void Next() => (command, outcome, thrown) = (receive(), [], null);

    public void RunMain() => Do(() =>
    {
        var main = assembly.EntryPoint!;
        object[] arguments = main.GetParameters().Length == 0 ? [] : [command[StepFields..]];
        if (main.Invoke(null, BindingFlags.DoNotWrapExceptions, null, arguments, null) is int code)
        {
            Environment.ExitCode = code;
        }
    });

    public void Do(Action statement)
    {
        try
        {
            statement();
        }
        catch (Exception error)
        {
            outcome["exception"] = Values.Thrown(thrown = error, submission);
        }
    }

    public void Do(Func<object?> expression) => Do(() => { expression(); });

    public void Evaluate(Func<object?> expression) => Do(() => { outcome["value"] = Values.Encode(expression()); });

    /// <summary>The compiler chooses this for a method that returns nothing.</summary>
    public void Evaluate(Action statement) => Evaluate(() =>
    {
        statement();
        return null;
    });

    public void Check(Func<EvaluationResult> oracle) => Do(() => { outcome["value_check"] = Values.Checked(oracle()); });

    public void CheckThrown(Func<Exception?, EvaluationResult> oracle)
    {
        try
        {
            outcome["exception_check"] = Values.Checked(oracle(thrown));
        }
        catch (Exception error)
        {
            // It may have tripped over what the student threw, or did not throw.
            outcome["exception_check"] = Values.Checked(new(false, Messages: [new(error.ToString(), "code", "staff")]));
        }
    }

    public void Report() => report(outcome);
}
