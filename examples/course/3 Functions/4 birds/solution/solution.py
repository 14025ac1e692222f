def count_birds(path):
    totals = {}
    with open(path, encoding="utf-8") as file:
        for line in file:
            bird, number = line.split(",")
            totals[bird] = totals.get(bird, 0) + int(number)
    return totals
