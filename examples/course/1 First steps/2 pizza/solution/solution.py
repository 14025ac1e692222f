pizzas = int(input())
people = int(input())
slices = 8 * pizzas
print(slices // people)
print(slices % people)
