for row in range(int(input())):
    print(f"{row:>9} {row * row:>39}")
