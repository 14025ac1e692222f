package selloi;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The compiled submission with its tests. Loading its classes anew is what resets their static fields. */
final class Submission {
    private final Map<String, ClassFile> classes = new HashMap<>();
    private final String source;
    private final int lines;
    private final URL[] workdir;
    private boolean changesTheJvm;
    private Loader loader;

    Submission(String source, int lines) throws IOException {
        this.source = source;
        this.lines = lines;
        this.workdir = new URL[] {new File("").getAbsoluteFile().toURI().toURL()};
    }

    void addAll(File folder, String prefix) throws IOException {
        for (File file : folder.listFiles()) {
            String name = prefix + file.getName();
            if (name.endsWith(".class")) {
                try (InputStream code = new FileInputStream(file)) {
                    add(name.substring(0, name.length() - ".class".length()), code.readAllBytes());
                }
            } else if (file.isDirectory()) {
                addAll(file, name + ".");
            }
        }
    }

    void add(String name, byte[] code) {
        ClassFile file = new ClassFile(code);
        classes.put(name, file);
        changesTheJvm |= file.changesTheJvm();
    }

    boolean changesTheJvm() {
        return changesTheJvm;
    }

    /** Classes that have no static state are as good as new, and keep their compiled code. */
    ClassLoader freshClasses() {
        if (loader == null || loader.hasState) {
            loader = new Loader();
        }
        return loader;
    }

    void forgetClasses() {
        loader = null;
    }

    /** Returns an exception as reports have it, with those of its calls that lie in the student's file. */
    Map<String, Object> describe(Throwable thrown) {
        boolean isWrapper = thrown instanceof ExceptionInInitializerError && thrown.getCause() != null;
        Throwable error = isWrapper ? thrown.getCause() : thrown;
        List<Object> frames = new ArrayList<>();
        StackTraceElement[] trace = error.getStackTrace();
        for (int at = trace.length - 1; at >= 0; at--) {
            // Kotlin numbers the lines of inlined library code from the end of the file.
            int line = trace[at].getLineNumber();
            if (source.equals(trace[at].getFileName()) && line > 0 && line <= lines) {
                frames.add(List.of(line, trace[at].getMethodName()));
            }
        }
        String message;
        try {
            message = error.getMessage();
        } catch (RuntimeException | StackOverflowError unprintable) {
            message = "<the exception cannot be printed>";
        }
        String type = error.getClass().getSimpleName();
        return Map.of("type", type, "message", message == null ? "" : message, "frames", frames);
    }

    /** As under TESTed, the working folder is on the class path. */
    private final class Loader extends URLClassLoader {
        private volatile boolean hasState;

        Loader() {
            super(workdir, Submission.class.getClassLoader());
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            ClassFile file = classes.get(name);
            if (file == null) {
                return super.loadClass(name, resolve);
            }
            hasState |= file.hasState();
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, file.code(), 0, file.code().length);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            Class<?> found = super.findClass(name);
            hasState = true;
            return found;
        }
    }
}
