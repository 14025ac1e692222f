package selloi;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Results and oracles' answers, in the forms that reports have. */
final class Values {
    private static final int MAX_DEPTH = 200;
    /** By the names of their classes, since Kotlin's are not there for Java. */
    private static final Map<String, String> SCALARS = Map.ofEntries(
        Map.entry("java.lang.Boolean", "boolean"),
        Map.entry("java.lang.Character", "char"),
        Map.entry("java.lang.Byte", "int8"),
        Map.entry("java.lang.Short", "int16"),
        Map.entry("java.lang.Integer", "int32"),
        Map.entry("java.lang.Long", "int64"),
        Map.entry("java.lang.Float", "single_precision"),
        Map.entry("java.lang.Double", "double_precision"),
        Map.entry("kotlin.UByte", "uint8"),
        Map.entry("kotlin.UShort", "uint16"),
        Map.entry("kotlin.UInt", "uint32"),
        Map.entry("kotlin.ULong", "uint64"),
        Map.entry("kotlin.Unit", "undefined"));

    private Values() {
    }

    /** Returns a value's flat form: each type followed by a content, or by a length and the items. */
    static List<String> encode(Object value) {
        List<String> words = new ArrayList<>();
        return add(words, value, 0) ? words : List.of("unknown", "<nested too deeply>");
    }

    private static boolean add(List<String> words, Object value, int depth) {
        String scalar = scalarKind(value);
        List<Object> parts = new ArrayList<>();
        if (scalar != null) {
            words.add(scalar);
            words.add(String.valueOf(value));
        } else if (value instanceof List || value instanceof Set) {
            parts.addAll((Collection<?>) value);
            words.add(value instanceof List ? "list" : "set");
            words.add(Integer.toString(parts.size()));
        } else if (value instanceof Map<?, ?> map) {
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                parts.add(entry.getKey());
                parts.add(entry.getValue());
            }
            words.add("dictionary");
            words.add(Integer.toString(parts.size() / 2));
        } else if (value.getClass().isArray()) {
            for (int at = 0; at < Array.getLength(value); at++) {
                parts.add(Array.get(value, at));
            }
            words.add("array");
            words.add(Integer.toString(parts.size()));
        } else {
            String text = String.valueOf(value.toString());
            String type = value.getClass().getSimpleName();
            words.add("unknown");
            words.add(text.contains(type) ? text : "(" + type + ") " + text);
        }
        for (Object part : parts) {
            if (depth >= MAX_DEPTH || !add(words, part, depth + 1)) {
                return false;
            }
        }
        return true;
    }

    private static String scalarKind(Object value) {
        if (value == null) {
            return "nothing";
        } else if (value instanceof CharSequence) {
            return "string";
        } else if (value instanceof BigInteger) {
            return "bigint";
        } else if (value instanceof BigDecimal) {
            return "fixed_precision";
        }
        return SCALARS.get(value.getClass().getName());
    }

    /** Java and Kotlin each have their own {@code EvaluationResult}, with the same fields. */
    static Map<String, Object> evaluation(Object result) throws ReflectiveOperationException {
        Map<String, Object> report = new HashMap<>();
        report.put("result", field(result, "result"));
        report.put("readable_expected", field(result, "readableExpected"));
        report.put("readable_actual", field(result, "readableActual"));
        report.put("dsl_expected", field(result, "dslExpected"));
        report.put("dsl_actual", field(result, "dslActual"));
        List<Object> messages = new ArrayList<>();
        for (Object message : (List<?>) field(result, "messages")) {
            Map<String, Object> fields = new HashMap<>(Map.of("description", "", "format", "text"));
            for (String name : List.of("description", "format", "permission")) {
                if (field(message, name) != null) {
                    fields.put(name, field(message, name));
                }
            }
            messages.add(fields);
        }
        report.put("messages", messages);
        return report;
    }

    static Map<String, Object> crash(Throwable error) {
        StringWriter trace = new StringWriter();
        error.printStackTrace(new PrintWriter(trace));
        return Map.of("crash", trace.toString());
    }

    private static Object field(Object owner, String name) throws ReflectiveOperationException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }
}
