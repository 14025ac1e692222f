using System.Diagnostics.CodeAnalysis;
using System.Globalization;
using System.Reflection;
using System.Runtime.Loader;
using System.Text;

namespace Selloi;

/// <summary>Loads one submission and runs its contexts, in one process for as long as each can start afresh.</summary>
static class Program
{
    /// <summary>That of a program's main thread.</summary>
    const int StackBytes = 8 << 20;
    /// <summary>Earlier contexts' statics and threads stay. Beyond this, a new process gets rid of them.</summary>
    const long MaxLeftBytes = 16 << 20;
    const int MaxLeftContexts = 100;

    static readonly SemaphoreSlim Ended = new(0);
    static readonly string Folder = Environment.CurrentDirectory;
    static string path = "", submission = "", traces = "";
    static Assembly? assembly;
    static int leftContexts;

    static void Main()
    {
        Wire.Report(new() { ["ready"] = true });
        while (Wire.Receive() is [var name, ..] command)
        {
            if (name == "begin")
            {
                if (assembly is null || traces == "statics") assembly = Load(path);
                var method = assembly.GetType("Tested.__Tests")!.GetMethod("Context" + command[1])!;
                Run(new(assembly, submission, Wire.Receive, Wire.Report), method.CreateDelegate<Action<Context>>());
                // Returning waits for the submission's threads, as the end of any program does.
                if (traces == "process" || HasLeftTooMuch()) return;
                Wire.Report(new() { ["exit"] = Environment.ExitCode & 0xff });
            }
            else if (name is "load" or "rehearse")
            {
                if (command is [_, _, _, _]) (path, submission, traces) = (command[1], command[2], command[3]);
                else Rehearse();
                Wire.Report(new() { ["ready"] = true });
            }
        }
    }

    /// <summary>Each copy has statics of its own.</summary>
    static Assembly Load(string path)
    {
        leftContexts++;
        using var code = File.OpenRead(path + ".dll");
        using var lines = File.OpenRead(path + ".pdb");
        return new AssemblyLoadContext(null).LoadFromStream(code, lines);
    }

    static void Run(Context context, Action<Context> steps)
    {
        Console.SetIn(new StreamReader(Console.OpenStandardInput(), new UTF8Encoding(false), false));
        Console.SetOut(new StreamWriter(Console.OpenStandardOutput()) { AutoFlush = true });
        Console.SetError(new StreamWriter(Console.OpenStandardError()) { AutoFlush = true });
        CultureInfo.DefaultThreadCurrentCulture = CultureInfo.DefaultThreadCurrentUICulture = null;
        Environment.CurrentDirectory = Folder;
        Environment.ExitCode = 0;
        void Body()
        {
            context.Run(steps);
            Ended.Release();
        }
        new Thread(Body, StackBytes) { IsBackground = true }.Start();
        Ended.Wait();
    }

    /// <summary>Ends the context. Its thread never wakes, so no <c>catch</c> or <c>finally</c> runs.</summary>
    [DoesNotReturn]
    public static void Exit(int code)
    {
        if (traces == "process") Environment.Exit(code);
        Environment.ExitCode = code;
        leftContexts++;
        Ended.Release();
        while (true) Thread.Sleep(Timeout.Infinite);
    }

    static bool HasLeftTooMuch() =>
        leftContexts > MaxLeftContexts || (GC.GetTotalMemory(false) > MaxLeftBytes && GC.GetTotalMemory(true) > MaxLeftBytes);

    /// <summary>Does the slow first time of what most submissions do, while nobody waits.</summary>
    static void Rehearse()
    {
        var copy = Load(Path.ChangeExtension(typeof(Program).Assembly.Location, null));
        var sample = copy.GetType("Selloi.Program")!.GetMethod(nameof(Sample))!;
        Run(new(copy, "", () => [], fields => Wire.Line(fields)), context =>
        {
            context.Begin();
            context.Next();
            context.Evaluate(sample.CreateDelegate<Func<object?>>());
            context.Report();
            context.Do(() => sample.Invoke(null, BindingFlags.DoNotWrapExceptions, null, [], null));
            context.Do(() => int.Parse(Console.ReadLine() ?? "none", null));
            context.Report();
        });
        HasLeftTooMuch();
    }

    public static object Sample()
    {
        Console.Write($"{1} {0.5}"[..0]);
        var letters = string.Concat("sample".Where(letter => !"aeiou".Contains(letter, StringComparison.Ordinal)));
        List<int> numbers = [.. "1 2".Split(' ').Select(int.Parse)];
        return (letters, numbers, new Dictionary<string, double> { ["a"] = numbers.Sum() }, Comparer<string>.Default.Compare("a", "B"));
    }
}
