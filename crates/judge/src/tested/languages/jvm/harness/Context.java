package selloi;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/**
 * One run of the submission, on a main thread of its own.
 *
 * <p>When a run leaves something behind that cannot be undone, the JVM really exits, and the judge starts
 * another for the next context.
 */
final class Context implements Runnable {
    /** A thread that has called exit keeps its stack, and all that this refers to. */
    private static final int MAX_EXITED_THREADS = 50;
    private static final long MAX_HEAP_AT_EXIT = 48 << 20;
    private static final Locale LOCALE = Locale.getDefault();

    private static int exitedThreads;
    private static volatile Context current;

    private final Wire wire;
    private final Console console;
    private final Submission submission;
    private final List<String> entry;
    private final ThreadGroup threads = new ThreadGroup("main");
    private final Thread main = new Thread(threads, this, "main");
    private final Semaphore over = new Semaphore(0);
    private final Map<String, Object> report = new HashMap<>();
    private List<String> command = List.of("begin");
    private Throwable thrown;
    private int exitCode;
    private boolean exited;
    private boolean damaged;

    Context(Wire wire, Console console, Submission submission, List<String> entry) {
        this.wire = wire;
        this.console = console;
        this.submission = submission;
        this.entry = entry;
    }

    static Context current() {
        return current;
    }

    /** Runs the context until it ends as a program does, and returns its exit code. */
    int supervise() {
        current = this;
        console.open();
        Locale.setDefault(LOCALE);
        Thread.setDefaultUncaughtExceptionHandler(null);
        main.setContextClassLoader(submission.freshClasses());
        main.start();
        over.acquireUninterruptibly();
        if (exited) {
            // The thread may hold the lock of a class.
            submission.forgetClasses();
        } else if (hasDaemonsAfterOthersEnd() || leavesTraces()) {
            console.flush();
            Runtime.getRuntime().exit(exitCode);
        }
        console.flush();
        return exitCode & 0xff;
    }

    @Override
    public void run() {
        try {
            Method method = Class.forName(entry.get(0), true, main.getContextClassLoader()).getMethod(entry.get(1));
            if (method.getReturnType() == void.class) {
                method.invoke(null);
            } else {
                evaluate(method);
            }
        } catch (InvocationTargetException wrapped) {
            fail(wrapped.getCause());
        } catch (ReflectiveOperationException | IOException | LinkageError error) {
            fail(error);
        } finally {
            over.release();
        }
    }

    /** Takes a context that is a single expression through its one step. */
    private void evaluate(Method expression) throws IOException {
        next();
        try {
            Steps.value(expression.invoke(null));
        } catch (Throwable error) {
            caught(error instanceof InvocationTargetException ? error.getCause() : error);
        }
        next();
    }

    /** Reports on what ran since the last command, and waits for the next. */
    void next() throws IOException {
        console.flush();
        wire.report(report);
        report.clear();
        thrown = null;
        command = wire.receive();
        console.noticeNewInput();
    }

    String[] arguments() {
        // After the command's name, index and mode come two oracles of three fields each.
        return command.subList(9, command.size()).toArray(new String[0]);
    }

    void put(String field, Object content) {
        report.put(field, content);
    }

    Throwable thrown() {
        return thrown;
    }

    void caught(Throwable error) {
        thrown = error;
        // A full stack or heap can break a library's class for good while it is being initialised.
        damaged |= error instanceof VirtualMachineError;
        put("exception", submission.describe(error));
    }

    /** Never returns, nor throws: after a real exit no {@code catch} or {@code finally} runs either. */
    void exit(int code) {
        Runtime runtime = Runtime.getRuntime();
        boolean alone = Thread.currentThread() == main && threads.activeCount() == 1;
        boolean cheap = runtime.totalMemory() - runtime.freeMemory() < MAX_HEAP_AT_EXIT;
        if (!alone || !cheap || leavesTraces() || ++exitedThreads > MAX_EXITED_THREADS) {
            console.flush();
            runtime.exit(code);
        }
        exitCode = code;
        exited = true;
        over.release();
        while (true) {
            Thread.interrupted();
            LockSupport.park();
        }
    }

    /** For what no step caught, which comes from the code before or after the steps. */
    private void fail(Throwable error) {
        exitCode = 1;
        if (command.get(0).equals("end")) {
            System.err.println(error);
            return;
        }
        caught(error);
        try {
            console.flush();
            wire.report(report);
        } catch (IOException gone) {
            damaged = true;
        }
    }

    private boolean leavesTraces() {
        return damaged || submission.changesTheJvm() || Console.hasClosedDescriptor();
    }

    private boolean hasDaemonsAfterOthersEnd() {
        for (Thread running = main; running != null; running = anyButDaemons()) {
            try {
                running.join();
            } catch (InterruptedException interruption) {
                damaged = true;
            }
        }
        return threads.activeCount() > 0;
    }

    private Thread anyButDaemons() {
        Thread[] alive = new Thread[threads.activeCount() + 1];
        for (int at = threads.enumerate(alive) - 1; at >= 0; at--) {
            if (!alive[at].isDaemon()) {
                return alive[at];
            }
        }
        return null;
    }
}
