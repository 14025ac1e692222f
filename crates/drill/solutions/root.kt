fun digitalRoot(number: Int): Int = if (number < 10) number else digitalRoot(number.toString().sumOf { it.digitToInt() })
