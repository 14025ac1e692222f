import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Uses enough of the language to make the compiler load what it usually needs. */
public class Sample<T extends Comparable<T>> implements AutoCloseable {
    enum Colour { RED, GREEN }

    record Point(int x, double y) { }

    @interface Marked {
        String value() default "";
    }

    private final List<T> items = new ArrayList<>();

    @Marked("sample")
    String describe(Colour colour, Object other, int... numbers) throws Exception {
        Function<T, String> name = item -> item + "!";
        Runnable task = new Runnable() {
            @Override
            public void run() {
                items.clear();
            }
        };
        try (var inner = new Sample<String>()) {
            for (int number : numbers) {
                inner.items.add(String.valueOf(number));
            }
            task.run();
        } catch (IllegalStateException | ArithmeticException error) {
            throw new Exception(error);
        }
        if (other instanceof Point point && point.x() > 0) {
            return Map.of(point, items.stream().map(name).map(String::trim).toList()).toString();
        }
        return switch (colour) {
            case RED -> "red";
            case GREEN -> "green";
        };
    }

    @Override
    public void close() { }
}
