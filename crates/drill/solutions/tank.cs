using System;

class Tank
{
    private readonly int capacity;
    private int level;

    public Tank(int capacity) { this.capacity = capacity; }

    public int Pour(int amount)
    {
        if (level + amount > capacity) throw new ArgumentException("overflow");
        return level += amount;
    }
}
