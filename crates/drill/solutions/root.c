int digital_root(int number) {
    while (number > 9) {
        int sum = 0;
        for (; number > 0; number /= 10) sum += number % 10;
        number = sum;
    }
    return number;
}
