package selloi;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A context that uses what students' programs commonly use. */
public final class Rehearsal {
    private static final List<String> WORDS = new ArrayList<>(List.of("oak", "dove"));

    private Rehearsal() {
    }

    public static void run() throws IOException {
        Steps.next();
        WORDS.add(new BufferedReader(new InputStreamReader(System.in)).readLine().trim());
        try (Scanner in = new Scanner(System.in)) {
            System.out.println(in.nextInt() + in.nextDouble());
            WORDS.add(in.next().toUpperCase() + in.nextLine());
        }
        System.out.printf("%d %s %.2f%n", Steps.arguments().length, WORDS.get(0).replaceAll("[aeiou]", ""), 0.5);
        WORDS.sort(Comparator.comparing(String::length));
        String joined = WORDS.stream().filter(word -> !word.isEmpty()).collect(Collectors.joining(" "));
        int sum = Arrays.stream(joined.split("\\s+")).mapToInt(String::length).sum();
        Steps.value(List.of(joined, Set.of(sum), new TreeMap<>(Map.of('a', 1.5)), new int[1], BigInteger.TEN));
        Steps.caught(new IllegalArgumentException(joined));
        Steps.next();
    }
}
