using System.Collections;
using System.Diagnostics;
using System.Globalization;
using System.Numerics;
using System.Runtime.CompilerServices;
using Tested;

namespace Selloi;

/// <summary>Results, exceptions and oracles' answers, in the forms that reports have.</summary>
static class Values
{
    const int MaxDepth = 200;

    /// <summary>Each type, followed by a content or by a length and the items.</summary>
    public static List<string> Encode(object? value)
    {
        List<string> words = [];
        return Add(words, value, 0) ? words : ["unknown", "<nested too deeply>"];
    }

    static bool Add(List<string> words, object? value, int depth)
    {
        (string kind, IEnumerable? collection) = Classify(value);
        words.Add(kind);
        if (collection is null)
        {
            words.Add(Convert.ToString(value, CultureInfo.InvariantCulture) ?? "");
            return true;
        }
        List<object?> parts = [.. collection];
        words.Add((value is IDictionary ? parts.Count / 2 : parts.Count).ToString(CultureInfo.InvariantCulture));
        return depth < MaxDepth && parts.TrueForAll(part => Add(words, part, depth + 1));
    }

    static (string, IEnumerable?) Classify(object? value) => value switch
    {
        null => ("nothing", null),
        string => ("string", null),
        char => ("char", null),
        bool => ("boolean", null),
        sbyte => ("int8", null),
        byte => ("uint8", null),
        short => ("int16", null),
        ushort => ("uint16", null),
        int => ("int32", null),
        uint => ("uint32", null),
        long => ("int64", null),
        ulong => ("uint64", null),
        BigInteger => ("bigint", null),
        float => ("single_precision", null),
        double => ("double_precision", null),
        decimal => ("fixed_precision", null),
        Array array => ("array", array),
        ITuple tuple => ("tuple", Enumerable.Range(0, tuple.Length).Select(index => tuple[index])),
        IList list => ("list", list),
        IDictionary pairs => ("dictionary", KeysAndValues(pairs)),
        IEnumerable set when Array.Exists(set.GetType().GetInterfaces(), IsSet) => ("set", set),
        _ => ("unknown", null),
    };

    static bool IsSet(Type type) => type.IsGenericType && type.GetGenericTypeDefinition() == typeof(ISet<>);

    static IEnumerable KeysAndValues(IDictionary pairs)
    {
        foreach (DictionaryEntry pair in pairs)
        {
            yield return pair.Key;
            yield return pair.Value;
        }
    }

    /// <summary>The exception, with those of its calls that lie in the submission's file.</summary>
    public static Fields Thrown(Exception error, string submission)
    {
        // A static initialiser's own lines are in the exception that it threw.
        var source = error is TypeInitializationException { InnerException: { } inner } ? inner : error;
        List<object[]> frames = [];
        foreach (var frame in new StackTrace(source, true).GetFrames())
        {
            if (frame.GetFileName() == submission) frames.Add([frame.GetFileLineNumber(), NameOf(frame)]);
        }
        frames.Reverse();
        return new() { ["type"] = error.GetType().Name, ["message"] = error.Message ?? "", ["frames"] = frames };
    }

    /// <summary>The compiler names a local function <c>&lt;Outer&gt;g__Name|0</c>, and a lambda after its method.</summary>
    static string NameOf(StackFrame frame)
    {
        var method = frame.GetMethod();
        string name = (method?.Name is "MoveNext" or ".ctor" or ".cctor" ? method.DeclaringType?.Name : method?.Name) ?? "";
        if (name.Split("g__") is [['<', ..], var local]) return local.Split('|')[0];
        return name.Contains('$', StringComparison.Ordinal) ? "" : name.TrimStart('<').Split('>')[0];
    }

    public static Fields Checked(EvaluationResult answer) => new()
    {
        ["result"] = answer.Result,
        ["readable_expected"] = answer.ReadableExpected,
        ["readable_actual"] = answer.ReadableActual,
        ["dsl_expected"] = answer.DslExpected,
        ["dsl_actual"] = answer.DslActual,
        ["messages"] = answer.Messages.ConvertAll(message => new Fields
        {
            ["description"] = message.Description,
            ["format"] = message.Format,
            ["permission"] = message.Permission ?? "student",
        }),
    };
}
