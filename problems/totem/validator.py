from judge.kit import Input

with Input() as data:
    n = data.integer(1, 500, "N")
    data.end_line()
    data.rows(n * n - n // 2, 2, 1, 6, "half")
