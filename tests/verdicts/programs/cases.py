import sys
import time

what, n = input().split()
n = int(n)


def descend(depth):
    return descend(depth - 1) + 1 if depth else 0


if what == "allocate":
    memory = bytearray(n << 20)
    for index in range(0, n << 20, 1024):
        memory[index] = 1
assert what != "assert"
if what == "null":
    None.field  # noqa: B018
if what == "recurse":
    sys.setrecursionlimit(4 * n)
    descend(n)
if what == "sleep":
    time.sleep(n)
while what == "spin" and time.process_time() < n:
    sum(range(10000))
for _ in range(n * 1000 if what.startswith("flood") else 0):
    print("1" * 999, file=sys.stdout if what == "flood" else sys.stderr)
for start in range(0, n if what == "count" else 0, 10000):
    print("\n".join(map(str, range(start, start + 10000))))
print("done")
exit(n if what == "exit" else 0)
