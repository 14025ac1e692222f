package selloi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.tools.javac.api.JavacTaskPool;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** A request is the harness's jar and the files to compile. */
public final class JavacServer extends Server {
    /** No annotation processor may run. Inline concatenation spares each fresh class a slow bootstrap. */
    private static final List<String> OPTIONS =
        List.of("-proc:none", "-g", "-XDstringConcat=inline", "-Xmaxerrs", "100000");
    /** A context keeps every name that it has seen. */
    private static final int MAX_REUSES = 200;

    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    /** It remembers the JDK's packages, and nothing of the folders. */
    private final StandardJavaFileManager files = compiler.getStandardFileManager(null, Locale.ROOT, UTF_8);
    private JavacTaskPool contexts;
    private int reuses;

    public static void main(String[] arguments) throws Exception {
        new JavacServer().serve(arguments);
    }

    @Override
    void handle(Path in, Path out, List<String> fields) throws IOException {
        Path harness = Path.of(fields.get(0));
        List<Path> paths = fields.stream().skip(1).map(in::resolve).toList();
        var sources = files.getJavaFileObjectsFromPaths(paths);
        files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(out));
        files.setLocationFromPaths(StandardLocation.CLASS_PATH, List.of(harness));
        if (in.toFile().list().length == paths.size() && compilesCleanlyInUsedContext(sources)) {
            return;
        }
        files.setLocationFromPaths(StandardLocation.CLASS_PATH, List.of(harness, in));
        var diagnostics = new DiagnosticCollector<JavaFileObject>();
        var task = (JavacTask) compiler.getTask(Writer.nullWriter(), files, diagnostics, OPTIONS, null, sources);
        task.parse();
        boolean parses = diagnostics.getDiagnostics().stream().noneMatch(JavacServer::isError);
        if (parses) {
            task.generate();
        }
        for (Diagnostic<? extends JavaFileObject> found : diagnostics.getDiagnostics()) {
            if (found.getKind() != Diagnostic.Kind.NOTE) {
                String file = found.getSource() == null ? "" : found.getSource().getName();
                String severity = isError(found) ? "error" : "warning";
                String message = found.getMessage(Locale.ROOT);
                find(file, found.getLineNumber(), column(found), severity, parses ? "" : "syntax", message);
            }
        }
    }

    /**
     * A used context knows the JDK's classes, which is most of the work, and forgets those that it
     * compiled. It would remember packages, so it gets none, and all messages come from a new context.
     */
    private boolean compilesCleanlyInUsedContext(Iterable<? extends JavaFileObject> sources) {
        if (reuses++ % MAX_REUSES == 0) {
            contexts = new JavacTaskPool(1);
        }
        var diagnostics = new DiagnosticCollector<JavaFileObject>();
        boolean clean = contexts.getTask(Writer.nullWriter(), files, diagnostics, OPTIONS, null, sources, task -> {
            try {
                for (CompilationUnitTree unit : task.parse()) {
                    if (unit.getPackage() != null || unit.getModule() != null) {
                        return false;
                    }
                }
                if (diagnostics.getDiagnostics().isEmpty()) {
                    task.generate();
                }
                return diagnostics.getDiagnostics().stream().allMatch(found -> found.getKind() == Diagnostic.Kind.NOTE);
            } catch (IOException error) {
                throw new UncheckedIOException(error);
            }
        });
        // What stopped halfway may not be forgotten.
        reuses = clean ? reuses : 0;
        return clean;
    }

    private static boolean isError(Diagnostic<?> found) {
        return found.getKind() == Diagnostic.Kind.ERROR;
    }

    /** Javac's own column counts a tab as up to eight. */
    private static long column(Diagnostic<? extends JavaFileObject> found) throws IOException {
        if (found.getPosition() == Diagnostic.NOPOS) {
            return 0;
        }
        String code = found.getSource().getCharContent(true).toString();
        return found.getPosition() - code.lastIndexOf('\n', (int) found.getPosition() - 1);
    }
}
