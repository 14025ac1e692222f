package selloi;

import java.io.IOException;
import java.util.List;
import kotlin.Pair;
import kotlin.Unit;
import kotlin.collections.ArraysKt;
import kotlin.collections.CollectionsKt;
import kotlin.collections.MapsKt;
import kotlin.collections.SetsKt;
import kotlin.io.ConsoleKt;
import kotlin.jvm.internal.Intrinsics;
import kotlin.ranges.RangesKt;
import kotlin.text.Regex;
import kotlin.text.StringsKt;

/** A context that uses the parts of Kotlin's library that students' programs commonly use. */
public final class KotlinRehearsal {
    private KotlinRehearsal() {
    }

    public static void run() throws IOException {
        Steps.next();
        String line = ConsoleKt.readln();
        Intrinsics.checkNotNullParameter(line, "line");
        List<String> words = StringsKt.split(StringsKt.trim(line), new String[] {" "}, false, 0);
        Steps.value(CollectionsKt.listOf(
            CollectionsKt.joinToString(words, ", ", "", "", -1, "", null),
            StringsKt.contains(line, 'a', false),
            new Regex("\\d+").replace(line, ""),
            CollectionsKt.toList(RangesKt.until(0, 3)),
            ArraysKt.sum(new int[] {1, 2}),
            SetsKt.setOf(1, 2),
            MapsKt.mapOf(new Pair<>("a", Unit.INSTANCE))));
        Steps.next();
    }
}
