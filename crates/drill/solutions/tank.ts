class Tank {
  private level = 0;
  private capacity: number;

  constructor(capacity: number) {
    this.capacity = capacity;
  }

  pour(amount: number): number {
    if (this.level + amount > this.capacity) throw new Error("overflow");
    this.level += amount;
    return this.level;
  }
}
