import java.util.List;
import java.util.Scanner;

/** What the compiler and the linter practise on. */
public final class Sample {
    private static final String VOWELS = "[aeiou]";

    record Pair(int left, String right) { }

    public static void main(String[] arguments) throws Exception {
        selloi.Steps.next();
        Scanner in = new Scanner(System.in);
        int count = in.nextInt();
        while (count != 0 && arguments.length < 2) {
            count = count % 3 - 1;
        }
        try {
            Object result = List.of(new Pair(count, "a"), new Pair(2, in.next().replaceAll(VOWELS, "")));
            selloi.Steps.value(result);
        } catch (Throwable error) {
            selloi.Steps.caught(error);
        }
        for (String word : List.of(arguments).stream().map(text -> text + count(text)).toList()) {
            System.out.println(word);
        }
    }

    private static int count(String text) {
        return text.isEmpty() ? 0 : text.length() * 2;
    }
}
