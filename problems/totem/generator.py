"""Usage: SHAPE N [WALL...] [SEED]

On a uniformly random floor no path goes far, so the shapes plant their paths:

plain      one number everywhere
snake      one path through every row, rightwards and leftwards in turn
columns    one path down and up in turn
maze       winding corridors with dead ends and a few loops
mostly-P   each half shows 6 with a chance of P in 100, else anything
few-K      each half shows one of K numbers

A wall is `shut-start`, `shut-totem`, `shut-last-row` or `shut-middle-row`.
"""

import sys

from judge.kit import Random

OPEN = 6
random = Random()
shape, _, amount = sys.argv[1].partition("-")
n = int(sys.argv[2])

# A floor is rows of 2N halves. The first and last entries of a short row lie outside the hall.
Floor = list[list[int]]
# A room is a tile of a long row, as (row, tile in the row); short rows hold the doors between rooms.
Room = tuple[int, int]


def solid() -> Floor:
    """No step is legal: halves show 1-2 or 3-5, like the squares of a chessboard."""
    floor = [[0] * (2 * n) for _ in range(n)]
    for y, row in enumerate(floor):
        row[y % 2 :: 2] = random.integers(n, 1, 2)
        row[1 - y % 2 :: 2] = random.integers(n, 3, 5)
    return floor


def join(floor: Floor, a: Room, b: Room) -> None:
    (y, x), (other_y, _) = sorted((a, b))
    if y == other_y:
        floor[y][2 * x + 1] = floor[y][2 * x + 2] = OPEN
        return
    # A door under a left half may touch its neighbour's, which makes a loop.
    half = min(max(2 * x + random.chance(0.97), 1), 2 * n - 2)
    for row in floor[y : y + 3]:
        row[half] = OPEN


def snake() -> Floor:
    numbers = random.permutation(6)
    floor = [[numbers[y % 6]] * (2 * n) for y in range(n)]
    for y in range(1, n, 2):
        floor[y][-2] = floor[y - 1][-2]
        floor[y][1] = numbers[(y + 1) % 6]
    return floor


def columns() -> Floor:
    floor, rows = solid(), range(0, n, 2)
    rooms = []
    for x in range(0, n, 2):
        rooms += [(y, x) for y in (reversed(rows) if x % 4 else rows)]
        rooms += [(rooms[-1][0], x + 1)] if x + 1 < n else []
    for i in range(1, len(rooms)):
        join(floor, rooms[i - 1], rooms[i])
    return floor


def maze() -> Floor:
    floor, trail, seen = solid(), [(0, 0)], {(0, 0)}
    while trail:
        y, x = trail[-1]
        near = ((y, x - 1), (y, x + 1), (y - 2, x), (y + 2, x))
        new = [room for room in near if room not in seen and 0 <= room[0] < n and 0 <= room[1] < n]
        if new:
            trail.append(random.choice(new))
            seen.add(trail[-1])
            join(floor, (y, x), trail[-1])
        else:
            trail.pop()
    if n % 2 == 0:  # the totem's row has no rooms
        floor[-2][-2] = floor[-1][-2] = OPEN
    return floor


def mostly() -> Floor:
    lots = [OPEN] * (6 * int(amount)) + [1, 2, 3, 4, 5, 6] * (100 - int(amount))
    return [[lots[i] for i in random.integers(2 * n, 0, 599)] for _ in range(n)]


def few() -> Floor:
    return [random.integers(2 * n, 1, int(amount)) for _ in range(n)]


def plain() -> Floor:
    return [[OPEN] * (2 * n) for _ in range(n)]


def shut(floor: Floor, y: int, halves: range) -> None:
    """Gives each of these halves a number that none around it shows."""
    for x in halves:
        around = floor[y][max(x - 1, 0) : x + 2] + [row[x] for row in floor[max(y - 1, 0) : y + 2]]
        floor[y][x] = random.choice([number for number in range(1, 7) if number not in around])


last_half = 2 * n - 1 - (n - 1) % 2
WALLS = {
    "shut-start": (0, range(2)),
    "shut-totem": (n - 1, range(last_half - 1, last_half + 1)),
    "shut-last-row": (n - 1, range(2 * n)),
    "shut-middle-row": (n // 2, range(2 * n)),
}

floor = {make.__name__: make for make in (plain, snake, columns, maze, mostly, few)}[shape]()
for wall in sys.argv[3:]:
    if not wall.isdigit():
        shut(floor, *WALLS[wall])
print(n)
for y, row in enumerate(floor):
    halves = row[1:-1] if y % 2 else row
    print("%d %d\n" * (len(halves) // 2) % tuple(halves), end="")
