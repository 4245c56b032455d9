# Right, but its prompts end up in the output.
needs = {1: {2}, 2: set(), 3: set(), 4: {1, 3}, 5: {3}, 6: set(), 7: {1}}
while True:
    x, y = int(input("Enter x: ")), int(input("Enter y: "))
    if x == 0:
        break
    needs[y].add(x)

order = []
for _ in range(7):
    for chore in range(1, 8):
        if chore not in order and needs[chore] <= set(order):
            order.append(chore)
            break

if len(order) == 7:
    print(*order)
else:
    print("Cannot complete these tasks. Going to bed.")
