class Tank {
    private final int capacity;
    private int level;

    Tank(int capacity) {
        this.capacity = capacity;
    }

    int pour(int amount) {
        if (level + amount > capacity) {
            throw new IllegalArgumentException("overflow");
        }
        level += amount;
        return level;
    }
}
