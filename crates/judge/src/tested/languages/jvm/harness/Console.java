package selloi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/** New standard streams for each context, which it may close without closing the descriptors. */
final class Console {
    private final InputStream stdin;
    private final OutputStream stdout;
    private final OutputStream stderr;
    private Input in;
    private PrintStream out;
    private PrintStream err;

    Console(InputStream stdin, OutputStream stdout, OutputStream stderr) {
        this.stdin = stdin;
        this.stdout = stdout;
        this.stderr = stderr;
    }

    static boolean hasClosedDescriptor() {
        return !(FileDescriptor.in.valid() && FileDescriptor.out.valid() && FileDescriptor.err.valid());
    }

    void open() {
        in = new Input(stdin);
        out = new PrintStream(new Output(stdout), true, UTF_8);
        err = new PrintStream(new Output(stderr), true, UTF_8);
        System.setIn(in);
        System.setOut(out);
        System.setErr(err);
    }

    void flush() {
        // The submission may have put buffered streams of its own in place.
        for (PrintStream stream : new PrintStream[] {System.out, System.err, out, err}) {
            if (stream != null) {
                stream.flush();
            }
        }
    }

    /** Drops what was read ahead, if the judge has given this step an input of its own. */
    void noticeNewInput() throws IOException {
        if (in.hasReadAhead() && stdin instanceof FileInputStream file && FileDescriptor.in.valid()) {
            // A channel closes when an interrupted thread uses it.
            boolean interrupted = Thread.interrupted();
            if (file.getChannel().position() == 0) {
                in.dropReadAhead();
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static final class Input extends BufferedInputStream {
        Input(InputStream source) {
            super(source);
        }

        boolean hasReadAhead() {
            return pos < count;
        }

        void dropReadAhead() {
            pos = count;
        }

        @Override
        public void close() throws IOException {
            in = null;
            super.close();
        }
    }

    private static final class Output extends BufferedOutputStream {
        Output(OutputStream target) {
            super(target, 512);
        }

        @Override
        public void close() throws IOException {
            flush();
        }
    }
}
