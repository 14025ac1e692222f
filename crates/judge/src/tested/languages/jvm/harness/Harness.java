package selloi;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Serves one submission, in Java or Kotlin, and gives each of its contexts a fresh state. */
public final class Harness {
    private static final int REHEARSALS = 12;

    private final Wire wire;
    private final Console console;
    /** Each context's class and method, by its index. */
    private final Map<String, List<String>> entries = new HashMap<>();
    private Submission submission;

    private Harness(Wire wire, Console console) {
        this.wire = wire;
        this.console = console;
    }

    /** With arguments it only rehearses those classes, which shows what belongs in the class archive. */
    public static void main(String[] rehearsed) throws IOException, ReflectiveOperationException {
        Console console = new Console(
            new FileInputStream(FileDescriptor.in),
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err));
        Harness harness = new Harness(Wire.toJudge(), console);
        if (rehearsed.length > 0) {
            rehearse(List.of(rehearsed));
        } else {
            harness.serve();
        }
    }

    private void serve() throws IOException {
        for (List<String> command = wire.receive(); !command.isEmpty(); command = wire.receive()) {
            List<String> fields = command.subList(1, command.size());
            switch (command.get(0)) {
                case "rehearse" -> {
                    rehearse(fields);
                    wire.report(Map.of("ready", true));
                }
                case "load" -> {
                    load(fields);
                    wire.report(Map.of("ready", true));
                }
                case "begin" -> {
                    Context context = new Context(wire, console, submission, entries.get(fields.get(0)));
                    wire.report(Map.of("exit", context.supervise()));
                }
                // Anything else was meant for a context that ended early.
                default -> { }
            }
        }
    }

    /** The folder with the classes, the source's name and length, then an index, class and method per context. */
    private void load(List<String> fields) throws IOException {
        submission = new Submission(fields.get(1), Integer.parseInt(fields.get(2)));
        submission.addAll(new File(fields.get(0)), "");
        for (int at = 3; at < fields.size(); at += 3) {
            entries.put(fields.get(at), fields.subList(at + 1, at + 3));
        }
    }

    /** Runs classes of ours as contexts, so that the first real one finds the libraries initialised. */
    private static void rehearse(List<String> names) throws IOException {
        StringBuilder script = new StringBuilder();
        for (String name : names) {
            String context = "begin " + name + ";step 0 main       ;end ;";
            script.append(context.replace(' ', Wire.FIELD_END).replace(';', Wire.COMMAND_END));
        }
        byte[] commands = script.toString().repeat(REHEARSALS).getBytes(StandardCharsets.UTF_8);
        try (OutputStream nowhere = new FileOutputStream("/dev/null")) {
            byte[] input = "12 34\nword\n".repeat(2).getBytes(StandardCharsets.UTF_8);
            InputStream endless = new ByteArrayInputStream(input) {
                @Override
                public synchronized int read(byte[] target, int offset, int length) {
                    reset();
                    return super.read(target, offset, length);
                }
            };
            Wire wire = new Wire(new ByteArrayInputStream(commands), nowhere);
            Harness harness = new Harness(wire, new Console(endless, nowhere, nowhere));
            harness.submission = new Submission("Rehearsal.java", Integer.MAX_VALUE);
            for (String name : names) {
                try (InputStream code = Harness.class.getResourceAsStream(name + ".class")) {
                    harness.submission.add("selloi." + name, code.readAllBytes());
                }
                harness.entries.put(name, List.of("selloi." + name, "run"));
            }
            harness.serve();
        }
    }
}
