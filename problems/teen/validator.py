from judge.kit import Input

with Input() as data:
    rules = 0
    while data.integer(0, 7, "the earlier chore") != 0:
        rules += 1
        data.require(rules <= 10, "there are more than 10 extra rules")
        data.end_line()
        data.integer(1, 7, "the later chore")
        data.end_line()
    data.end_line()
    data.integer(0, 0, "the number after the closing 0")
