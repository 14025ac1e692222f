using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;

namespace Selloi;

/// <summary>What one context of an assembly could leave behind for the next.</summary>
static class Traces
{
    /// <summary>Types and members that start work in the background, or change the process for good.</summary>
    static readonly HashSet<string> Lasting =
    [
        "AsyncVoidMethodBuilder", "Process", "Task", "Task`1", "Thread..ctor", "ThreadPool", "Timer",
        "AppContext", "AppDomain", "Encoding.RegisterProvider", "Environment.SetEnvironmentVariable", "Trace",
    ];

    /// <summary>
    /// <c>process</c> if each context needs a new process, <c>statics</c> if it needs a new copy of
    /// the assembly, and otherwise <c>none</c>.
    /// </summary>
    public static string Of(byte[] assembly)
    {
        using var image = new PEReader(new MemoryStream(assembly));
        var metadata = image.GetMetadataReader();
        string NameOf(TypeReferenceHandle type) => metadata.GetString(metadata.GetTypeReference(type).Name);
        var members = metadata.MemberReferences.Select(metadata.GetMemberReference)
            .Where(member => member.Parent.Kind == HandleKind.TypeReference)
            .Select(member => $"{NameOf((TypeReferenceHandle)member.Parent)}.{metadata.GetString(member.Name)}");
        if (metadata.TypeReferences.Select(NameOf).Concat(members).Any(Lasting.Contains)) return "process";
        return metadata.TypeDefinitions.Select(metadata.GetTypeDefinition).Any(type => HasState(metadata, type)) ? "statics" : "none";
    }

    static bool HasState(MetadataReader metadata, TypeDefinition type)
    {
        // The compiler's own statics only cache lambdas and constants.
        string name = metadata.GetString(type.Name);
        if (name.StartsWith("<>", StringComparison.Ordinal) || name == "<PrivateImplementationDetails>") return false;
        var kinds = type.GetFields().Select(field => metadata.GetFieldDefinition(field).Attributes);
        return kinds.Any(kind => kind.HasFlag(FieldAttributes.Static) && !kind.HasFlag(FieldAttributes.Literal))
            || type.GetMethods().Any(method => metadata.GetString(metadata.GetMethodDefinition(method).Name) == ".cctor");
    }
}
