from judge.kit import Input

with Input() as data:
    n = data.integer(1, data.constraint("max_n", 500_000), "N")
    data.end_line()
    for i, place in enumerate(data.integers(n, 1, n, "place")):
        if place > i + 1:
            data.fail(f"student {i + 1} cannot have place {place} among the first {i + 1}", index=i)
