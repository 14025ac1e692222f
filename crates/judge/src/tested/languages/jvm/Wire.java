package selloi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Commands from the judge, and reports to it. */
final class Wire {
    static final char FIELD_END = 0x1f;
    static final char COMMAND_END = 0x1e;

    private final InputStream commands;
    private final OutputStream reports;

    Wire(InputStream commands, OutputStream reports) {
        this.commands = new BufferedInputStream(commands);
        this.reports = reports;
    }

    static Wire toJudge() throws ReflectiveOperationException {
        return new Wire(new FileInputStream(descriptor(3)), new FileOutputStream(descriptor(4)));
    }

    private static FileDescriptor descriptor(int number) throws ReflectiveOperationException {
        FileDescriptor descriptor = new FileDescriptor();
        Field field = FileDescriptor.class.getDeclaredField("fd");
        field.setAccessible(true);
        field.setInt(descriptor, number);
        return descriptor;
    }

    /** Returns the next command's fields, or none when the judge has gone. */
    List<String> receive() throws IOException {
        List<String> fields = new ArrayList<>();
        ByteArrayOutputStream field = new ByteArrayOutputStream();
        for (int next = commands.read(); next >= 0; next = commands.read()) {
            if (next != FIELD_END && next != COMMAND_END) {
                field.write(next);
                continue;
            }
            fields.add(field.toString(UTF_8));
            field.reset();
            if (next == COMMAND_END) {
                return fields;
            }
        }
        return List.of();
    }

    void report(Map<String, ?> report) throws IOException {
        StringBuilder line = new StringBuilder();
        write(line, report);
        reports.write(line.append('\n').toString().getBytes(UTF_8));
    }

    private static void write(StringBuilder json, Object value) {
        if (value instanceof String text) {
            quote(json, text);
        } else if (value instanceof List<?> items) {
            json.append('[');
            String separator = "";
            for (Object item : items) {
                write(json.append(separator), item);
                separator = ",";
            }
            json.append(']');
        } else if (value instanceof Map<?, ?> fields) {
            json.append('{');
            String separator = "";
            for (Map.Entry<?, ?> field : fields.entrySet()) {
                write(json.append(separator), field.getKey());
                write(json.append(':'), field.getValue());
                separator = ",";
            }
            json.append('}');
        } else {
            json.append(value);
        }
    }

    private static void quote(StringBuilder json, String text) {
        json.append('"');
        for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
            int point = text.codePointAt(at);
            if (point == '"' || point == '\\') {
                json.append('\\').append((char) point);
            } else if (point < ' ') {
                json.append(point < 0x10 ? "\\u000" : "\\u00").append(Integer.toHexString(point));
            } else {
                // Half a surrogate pair would be encoded as a question mark, which may be the right answer.
                boolean isHalf = point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE;
                json.appendCodePoint(isHalf ? 0xfffd : point);
            }
        }
        json.append('"');
    }
}
