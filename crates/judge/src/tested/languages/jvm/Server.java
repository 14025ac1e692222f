package selloi;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The request loop of a compiler or a linter. None of them runs the code that it is given. */
abstract class Server {
    private final List<Object> findings = new ArrayList<>();

    /** Handles one request, whose files lie in {@code in}, by calling {@link #find}. */
    abstract void handle(Path in, Path out, List<String> fields) throws Exception;

    /**
     * The arguments are the two folders. Further ones are a single request, which shows what belongs in
     * the class archive.
     */
    final void serve(String[] arguments) throws Exception {
        Path in = Path.of(arguments[0]);
        Path out = Path.of(arguments[1]);
        Wire wire = Wire.toJudge();
        if (arguments.length > 2) {
            handle(in, out, List.of(arguments).subList(2, arguments.length));
            System.exit(0);
        }
        wire.report(Map.of("ready", true));
        boolean isNew = true;
        for (List<String> fields = wire.receive(); !fields.isEmpty(); fields = wire.receive()) {
            findings.clear();
            try {
                handle(in, out, fields);
            } catch (Exception | VirtualMachineError error) {
                giveUp(wire, error, isNew);
            }
            isNew = false;
            wire.report(Map.of("findings", findings));
        }
    }

    /** Lines and columns count from 1, and are unknown otherwise. */
    final void find(String file, long line, long column, String severity, String rule, String message) {
        Map<String, Object> finding = new HashMap<>();
        finding.put("file", file);
        finding.put("line", line > 0 ? line : null);
        finding.put("column", column > 0 ? column : null);
        finding.put("severity", severity);
        finding.put("rule", rule);
        finding.put("message", message);
        findings.add(finding);
    }

    /**
     * Whatever was interrupted halfway may have left the tool in any state, so the server ends. Only a new
     * one blames the request for a full heap: otherwise the judge asks a new one.
     */
    private static void giveUp(Wire wire, Throwable error, boolean isNew) throws IOException {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (isNew && cause instanceof VirtualMachineError) {
                wire.report(Map.of("exhausted", true));
                Runtime.getRuntime().halt(1);
            }
        }
        error.printStackTrace();
        Runtime.getRuntime().halt(1);
    }
}
