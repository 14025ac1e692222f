package selloi;

import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** What the code of the tests calls. */
public final class Steps {
    private Steps() {
    }

    public static void next() throws IOException {
        Context.current().next();
    }

    public static String[] arguments() {
        return Context.current().arguments();
    }

    public static void value(Object value) {
        Context.current().put("value", Values.encode(value));
    }

    public static void caught(Throwable error) {
        Context.current().caught(error);
    }

    /** Returns what this step threw, or null. */
    public static Throwable thrown() {
        return Context.current().thrown();
    }

    /** Reports an oracle's {@code EvaluationResult} in the given field. */
    public static void checked(String field, Object result) throws ReflectiveOperationException {
        Context.current().put(field, Values.evaluation(result));
    }

    public static void crashed(String field, Throwable error) {
        Context.current().put(field, Values.crash(error));
    }

    /** Stands in for {@link System#exit}. */
    public static void exit(int code) {
        Context.current().exit(code);
    }

    /** Like {@link Map#ofEntries}, but it allows null. */
    @SafeVarargs
    public static <K, V> Map<K, V> map(Map.Entry<? extends K, ? extends V>... entries) {
        Map<K, V> map = new LinkedHashMap<>();
        for (Map.Entry<? extends K, ? extends V> entry : entries) {
            map.put(entry.getKey(), entry.getValue());
        }
        return Collections.unmodifiableMap(map);
    }

    /** Kotlin lets a value that comes from Java be used as nullable and as not. */
    public static <T> T loose(T value) {
        return value;
    }

    /** Returns the null of a variable whose assignment has not succeeded yet. */
    public static <T> T unset() {
        return null;
    }
}
