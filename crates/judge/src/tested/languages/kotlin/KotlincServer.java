package selloi;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jetbrains.kotlin.cli.common.ExitCode;
import org.jetbrains.kotlin.cli.common.arguments.K2JVMCompilerArguments;
import org.jetbrains.kotlin.cli.common.messages.CompilerMessageSeverity;
import org.jetbrains.kotlin.cli.common.messages.CompilerMessageSourceLocation;
import org.jetbrains.kotlin.cli.common.messages.MessageCollector;
import org.jetbrains.kotlin.cli.jvm.K2JVMCompiler;
import org.jetbrains.kotlin.config.Services;

/** A request is the harness's jar and the files to compile. */
public final class KotlincServer extends Server implements MessageCollector {
    /** TESTed's options. Scripts, which would run, stay off. Inline concatenation spares a slow bootstrap. */
    private static final List<String> OPTIONS =
        List.of("-nowarn", "-jvm-target", "11", "-Xdisable-default-scripting-plugin", "-Xstring-concat=inline");

    private static final String HOME = System.getProperty("selloi.toolchain") + "/libexec/kotlin";

    private final StringBuilder crashes = new StringBuilder();
    private boolean hasErrors;

    public static void main(String[] arguments) throws Exception {
        // Keeps the index of the JDK and the standard library between requests.
        System.setProperty("kotlin.environment.keepalive", "true");
        new KotlincServer().serve(arguments);
    }

    @Override
    void handle(Path in, Path out, List<String> fields) {
        List<String> command = new ArrayList<>(OPTIONS);
        command.addAll(List.of("-kotlin-home", HOME, "-d", out.toString()));
        command.addAll(List.of("-cp", fields.get(0) + ":" + in));
        fields.stream().skip(1).forEach(file -> command.add(in.resolve(file).toString()));
        K2JVMCompiler compiler = new K2JVMCompiler();
        K2JVMCompilerArguments arguments = compiler.createArguments();
        compiler.parseArguments(command.toArray(new String[0]), arguments);
        clear();
        ExitCode code = compiler.exec(this, Services.EMPTY, arguments);
        if (code == ExitCode.OOM_ERROR || crashes.indexOf("StackOverflowError") >= 0) {
            throw new OutOfMemoryError();
        } else if (code != ExitCode.OK && code != ExitCode.COMPILATION_ERROR) {
            throw new IllegalStateException(code + ": " + crashes);
        }
    }

    @Override
    public void report(CompilerMessageSeverity severity, String message, CompilerMessageSourceLocation place) {
        hasErrors |= severity.isError();
        if (severity == CompilerMessageSeverity.EXCEPTION) {
            crashes.append(message);
        }
        if (severity.isError() && place == null) {
            find("", 0, 0, "error", "", message);
        } else if (severity.isError()) {
            String rule = message.startsWith("Syntax error") ? "syntax" : "";
            find(place.getPath(), place.getLine(), place.getColumn(), "error", rule, message);
        }
    }

    @Override
    public boolean hasErrors() {
        return hasErrors;
    }

    @Override
    public void clear() {
        hasErrors = false;
        crashes.setLength(0);
    }
}
