package selloi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A class's code with its calls of {@code System.exit} redirected, and what it can leave behind (JVMS 4). */
final class ClassFile {
    private static final Set<String> LASTING = Set.of(
        "addShutdownHook", "deleteOnExit", "exec", "java/lang/ProcessBuilder", "java/net/ServerSocket",
        "java/nio/channels/FileLock", "java/util/TimeZone", "java/util/logging/Logger", "java/lang/System$Logger",
        "setProperty", "clearProperty", "setProperties", "getProperties",
        "ofVirtual", "startVirtualThread", "newVirtualThreadPerTaskExecutor");
    private static final byte[] REDIRECT = "selloi/Steps".getBytes(ISO_8859_1);
    private static final int COUNT_AT = 8;
    private static final int TEXT = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int CLASS = 7;
    private static final int METHOD = 10;
    /** The bytes that follow each tag of the constant pool, but for those of a text. */
    private static final int[] SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    private final ByteBuffer bytes;
    private final String[] texts;
    /** Where each constant's content starts. */
    private final int[] places;
    private byte[] code;
    private boolean hasState;
    private boolean changesTheJvm;

    ClassFile(byte[] original) {
        code = original;
        bytes = ByteBuffer.wrap(original).position(COUNT_AT);
        texts = new String[bytes.getChar()];
        places = new int[texts.length];
        List<Integer> methods = readConstants();
        int end = bytes.position();
        readFields();
        redirectExits(methods, end);
    }

    byte[] code() {
        return code;
    }

    /** Whether it has a static field that is not a constant, or code that runs when it is initialised. */
    boolean hasState() {
        return hasState;
    }

    boolean changesTheJvm() {
        return changesTheJvm;
    }

    /** Returns the places of the references to methods. */
    private List<Integer> readConstants() {
        List<Integer> methods = new ArrayList<>();
        for (int index = 1; index < texts.length; index++) {
            int tag = bytes.get();
            places[index] = bytes.position();
            int size = tag == TEXT ? bytes.getChar() : SIZES[tag];
            if (tag == TEXT) {
                texts[index] = new String(code, bytes.position(), size, ISO_8859_1);
                hasState |= texts[index].equals("<clinit>");
                changesTheJvm |= LASTING.contains(texts[index]);
            } else if (tag == METHOD) {
                methods.add(places[index]);
            } else if (tag == LONG || tag == DOUBLE) {
                index++;
            }
            skip(size);
        }
        return methods;
    }

    private void readFields() {
        skip(6); // The class's flags, name and superclass.
        skip(2 * bytes.getChar()); // Its interfaces.
        for (int fields = bytes.getChar(); fields > 0; fields--) {
            int flags = bytes.getChar();
            hasState |= Modifier.isStatic(flags) && !Modifier.isFinal(flags);
            skip(4); // The field's name and type.
            for (int attributes = bytes.getChar(); attributes > 0; attributes--) {
                skip(2);
                skip(bytes.getInt());
            }
        }
    }

    /** Adds our class to the end of the constant pool, and lets the one reference to the method name it. */
    private void redirectExits(List<Integer> methods, int end) {
        for (int method : methods) {
            if (nameOf(method + 2).equals("exit") && nameOf(method).equals("java/lang/System")) {
                bytes.putChar(method, (char) (texts.length + 1));
                ByteBuffer longer = ByteBuffer.allocate(code.length + REDIRECT.length + 6).put(code, 0, end);
                longer.put((byte) TEXT).putChar((char) REDIRECT.length).put(REDIRECT);
                longer.put((byte) CLASS).putChar((char) texts.length).put(code, end, code.length - end);
                code = longer.putChar(COUNT_AT, (char) (texts.length + 2)).array();
                return;
            }
        }
    }

    /** The name of the class or member whose index stands at this place. */
    private String nameOf(int place) {
        return texts[bytes.getChar(places[bytes.getChar(place)])];
    }

    private void skip(int count) {
        bytes.position(bytes.position() + count);
    }
}
