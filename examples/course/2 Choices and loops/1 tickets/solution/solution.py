age = int(input())
if age < 6:
    price = 0
elif age < 18:
    price = 7
elif age < 65:
    price = 12
else:
    price = 9
print(f"{price} euro")
