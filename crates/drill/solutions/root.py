def digital_root(number: int) -> int:
    while number > 9:
        number = sum(map(int, str(number)))
    return number
