using System.Collections;
using System.Globalization;
using System.Text;
using Microsoft.Win32.SafeHandles;

namespace Selloi;

/// <summary>A JSON object.</summary>
sealed class Fields : Dictionary<string, object?>;

/// <summary>Commands in and reports out, on descriptors 3 and 4.</summary>
static class Wire
{
    const int CommandEnd = 0x1e;
    static readonly FileStream Commands = new(new SafeFileHandle(3, false), FileAccess.Read);
    static readonly FileStream Reports = new(new SafeFileHandle(4, false), FileAccess.Write, 0);

    /// <summary>The next command's fields, or none once the judge has gone.</summary>
    public static string[] Receive()
    {
        var command = new MemoryStream();
        for (int next; (next = Commands.ReadByte()) != CommandEnd; command.WriteByte((byte)next))
        {
            if (next < 0) return [];
        }
        return Encoding.UTF8.GetString(command.ToArray()).Split('\x1f');
    }

    public static void Report(Fields fields) => Reports.Write(Line(fields));

    /// <summary>Written by hand, since System.Text.Json takes longer to start than all tests take to run.</summary>
    public static byte[] Line(Fields fields)
    {
        var json = new StringBuilder();
        Write(json, fields);
        return Encoding.UTF8.GetBytes(json.Append('\n').ToString());
    }

    static void Write(StringBuilder json, object? value)
    {
        switch (value)
        {
            case string text:
                json.Append('"');
                foreach (char letter in text)
                {
                    if (letter is < ' ' or '"' or '\\') json.Append("\\u").Append(((int)letter).ToString("x4", null));
                    else json.Append(letter);
                }
                json.Append('"');
                break;
            case IEnumerable items:
                json.Append(items is Fields ? '{' : '[');
                string separator = "";
                foreach (object? item in items)
                {
                    Write(json.Append(separator), item);
                    separator = ",";
                }
                json.Append(items is Fields ? '}' : ']');
                break;
            case KeyValuePair<string, object?> field:
                Write(json, field.Key);
                Write(json.Append(':'), field.Value);
                break;
            case int number:
                json.Append(number.ToString(CultureInfo.InvariantCulture));
                break;
            default:
                json.Append(value switch { true => "true", false => "false", _ => "null" });
                break;
        }
    }
}
