from judge.kit import Tokens


def check(input: str, output: str, answer: str):
    if output.rstrip(" \r\n") == answer.rstrip():  # spares reading a million numbers
        return True
    n = Tokens(input, trusted=True).integer()
    out = Tokens(output)
    found = out.integers(n, 1, n, "the student in place")
    out.end(f"place {n}")
    expected = Tokens(answer, trusted=True).integers(n, 1, n)
    if found == expected:
        return True
    if all(found[student - 1] == place for place, student in enumerate(expected, 1)):
        return False, "this is each student's place, not the students in order of place"
    i = next(i for i in range(n) if found[i] != expected[i])
    if found[i] in found[:i]:
        return False, f"student {found[i]} has both place {found.index(found[i]) + 1} and place {i + 1}"
    return False, f"place {i + 1} belongs to student {expected[i]}, not to student {found[i]}"
