// What the compiler and the linter practise on.

data class Tally(
    val word: String,
    var count: Int = 0,
)

fun consonants(word: String): String = word.filter { it !in "aeiou" }

fun main() {
    selloi.Steps.next()
    var (low, high) = readln().split(" ").map { it.toInt() }
    while (high != 0) {
        low = high.also { high = low % high }
    }
    val tallies = mutableListOf<Tally>()
    for (count in 1..low) {
        tallies += Tally(if (count > 2) "many" else "$count", count)
    }
    try {
        selloi.Steps.value(consonants(tallies.joinToString { it.word }))
    } catch (error: Throwable) {
        selloi.Steps.caught(error)
    }
    println(low)
}
