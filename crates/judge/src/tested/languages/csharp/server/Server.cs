using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Emit;
using Microsoft.CodeAnalysis.Text;
using System.Globalization;
using System.Runtime.InteropServices;
using System.Text;

namespace Selloi;

/// <summary>
/// Compiles a submission with its tests, as <c>dotnet build</c> would for a console project. The
/// framework's assemblies are read once. No analyser or source generator runs.
/// </summary>
static class Server
{
    const int MaxFindings = 100;
    static readonly CSharpParseOptions Parsing =
        new(LanguageVersion.CSharp12, DocumentationMode.None, preprocessorSymbols: ["DEBUG", "TRACE", "NET", "NET8_0"]);

    static void Main(string[] folders)
    {
        var empty = Empty();
        Wire.Report(new() { ["ready"] = true });
        while (Wire.Receive() is [var flags, var mainClass, .. var files])
        {
            var trees = files.Select(name => Parse(name, File.ReadAllText(Path.Join(folders[0], name)))).ToList();
            Wire.Report(Compile(empty, trees, flags.Split(' '), mainClass, folders[1]));
        }
    }

    static CSharpCompilation Empty()
    {
        string packs = Path.Join(RuntimeEnvironment.GetRuntimeDirectory(), "../../../packs/Microsoft.NETCore.App.Ref");
        string framework = Path.Join(Directory.GetDirectories(packs, "8.*").Max(), "ref/net8.0");
        var libraries = Directory.GetFiles(framework, "*.dll").Append(Path.Join(AppContext.BaseDirectory, "Selloi.Harness.dll"));
        var options = new CSharpCompilationOptions(
            OutputKind.DynamicallyLinkedLibrary,
            warningLevel: 8,
            concurrentBuild: false,
            nullableContextOptions: NullableContextOptions.Enable);
        var usings = Parse("__Usings.cs", File.ReadAllText(Path.Join(AppContext.BaseDirectory, "Usings.cs")));
        var empty = CSharpCompilation.Create("Tests", [usings], libraries.Select(path => MetadataReference.CreateFromFile(path)), options);
        // Binds the references now, so that every compilation made from this one shares their symbols.
        _ = empty.Assembly;
        return empty;
    }

    static SyntaxTree Parse(string name, string text) =>
        CSharpSyntaxTree.ParseText(SourceText.From(text, Encoding.UTF8), Parsing, name);

    /// <summary>The first tree is the submission.</summary>
    static Fields Compile(CSharpCompilation empty, List<SyntaxTree> trees, string[] flags, string mainClass, string output)
    {
        // A file without declarations is a program that does nothing.
        if (trees[0].GetCompilationUnitRoot().Members.Count == 0) trees[0] = Parse(trees[0].FilePath, $"{trees[0]}\n{{}}");
        bool isScript = trees[0].GetCompilationUnitRoot().Members.Any(member => member is GlobalStatementSyntax);
        var compilation = empty.AddSyntaxTrees(trees);
        var options = compilation.Options;
        if (flags.Contains("optimize")) options = options.WithOptimizationLevel(OptimizationLevel.Release);
        if (isScript || flags.Contains("main")) options = options.WithOutputKind(OutputKind.ConsoleApplication);
        if (!isScript && flags.Contains("main") && compilation.Assembly.GetTypeByMetadataName(mainClass)?.MemberNames.Contains("Main") == true)
        {
            options = options.WithMainTypeName(mainClass);
        }
        compilation = trees.Aggregate(compilation.WithOptions(options), RedirectExits);

        using MemoryStream code = new(), lines = new();
        var result = compilation.Emit(code, lines, options: new(debugInformationFormat: DebugInformationFormat.PortablePdb));
        var findings = result.Diagnostics.Where(found => found.Severity >= DiagnosticSeverity.Warning)
            .OrderByDescending(found => found.Severity)
            .ThenBy(found => found.Location.SourceTree?.FilePath != trees[0].FilePath)
            .ThenBy(found => found.Location.SourceSpan.Start);
        Fields report = new() { ["findings"] = findings.Take(MaxFindings).Select(Describe).ToList() };
        if (result.Success)
        {
            File.WriteAllBytes(Path.Join(output, "Tests.dll"), code.ToArray());
            File.WriteAllBytes(Path.Join(output, "Tests.pdb"), lines.ToArray());
            report["traces"] = Traces.Of(code.ToArray());
        }
        return report;
    }

    /// <summary>Lets <c>Environment.Exit</c> end a context without ending the process, which is slow to start.</summary>
    static CSharpCompilation RedirectExits(CSharpCompilation compilation, SyntaxTree tree)
    {
        if (!tree.ToString().Contains("Exit", StringComparison.Ordinal)) return compilation;
        var (root, model) = (tree.GetRoot(), compilation.GetSemanticModel(tree));
        var exits = root.DescendantNodes().OfType<InvocationExpressionSyntax>().Select(call => call.Expression).Where(callee =>
            callee.GetLastToken().Text == "Exit"
            && !callee.ToString().Contains('\n', StringComparison.Ordinal)
            && model.GetSymbolInfo(callee).Symbol is { DeclaringSyntaxReferences: [], ContainingType.Name: nameof(Environment) });
        var ours = SyntaxFactory.ParseExpression("global::Selloi.Context.Exit");
        var redirected = root.ReplaceNodes(exits, (callee, _) => ours.WithTriviaFrom(callee));
        return compilation.ReplaceSyntaxTree(tree, Parse(tree.FilePath, redirected.ToFullString()));
    }

    static Fields Describe(Diagnostic found)
    {
        var place = found.Location.GetLineSpan();
        return new()
        {
            ["file"] = place.Path ?? "",
            ["is_error"] = found.Severity == DiagnosticSeverity.Error,
            ["is_syntax"] = found.Location.SourceTree?.GetDiagnostics().Any(other => other.Id == found.Id) == true,
            ["problem"] = new Fields
            {
                ["message"] = $"{found.GetMessage(CultureInfo.InvariantCulture)} ({found.Id})",
                ["line"] = place.StartLinePosition.Line + 1,
                ["column"] = place.StartLinePosition.Character + 1,
            },
        };
    }
}
