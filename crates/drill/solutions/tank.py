class Tank:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.level = 0

    def pour(self, amount: int) -> int:
        if self.level + amount > self.capacity:
            raise ValueError("overflow")
        self.level += amount
        return self.level
