def spread(numbers: list[int]) -> int:
    return max(numbers) - min(numbers)
