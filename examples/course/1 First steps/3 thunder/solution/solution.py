seconds = float(input())
distance = 343 * seconds / 1000
print(f"{distance:.1f} km")
