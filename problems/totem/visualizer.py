"""Draws the floor, a program's path and its first illegal step.

A floor too large to read gets a map of the whole path and a close-up of where it stops. The picture
has its own background, so it reads on a light page and on a dark one. A right path on a small floor
has no caption: the statement's figure serves in every language.
"""

from itertools import pairwise

from judge.kit import Tokens, WrongAnswer

HALF = 34  # a half's side in pixels
MARGIN = 14
WHOLE_UP_TO = 9  # rows
CLOSE_UP = 5  # rows, and tiles in a row
MAP_HEIGHT = 170
MAP_POINTS = 1200
INK, PAPER, PATH, VISITED, FAULT = "#1f2430", "#fbfaf7", "#0b5cad", "#d6e8fa", "#b3261e"

Point = tuple[float, float]


class Floor:
    """Positions count halves across and rows down, from 0."""

    def __init__(self, input: str) -> None:
        size, *self.numbers = input.split()
        self.n = int(size)
        self.tiles = len(self.numbers) // 2

    def corner(self, tile: int) -> tuple[int, int]:
        pair, place = divmod(tile - 1, 2 * self.n - 1)
        return (2 * place, 2 * pair) if place < self.n else (2 * (place - self.n) + 1, 2 * pair + 1)

    def row(self, y: int) -> range:
        first = 1 + y * self.n - y // 2
        return range(first, first + self.n - y % 2)

    def touching(self, a: int, b: int) -> tuple[int, int] | None:
        """The halves of two tiles that touch: 0 for the left one, 1 for the right."""
        (ax, ay), (bx, by) = self.corner(a), self.corner(b)
        if (abs(ax - bx), abs(ay - by)) not in ((2, 0), (1, 1)):
            return None
        return (1, 0) if ax < bx else (0, 1)

    def number(self, tile: int, half: int) -> str:
        return self.numbers[2 * tile - 2 + half]


def follow(floor: Floor, out: Tokens, stated: int) -> tuple[list[int], int | None, str]:
    """The legal start of the path, the tile to which it then steps illegally, and why it stops."""
    path: list[int] = []
    while len(path) < stated and not out.at_end():
        try:
            tile = out.integer(1, floor.tiles)
        except WrongAnswer:
            return path, None, f"Item {len(path) + 1} of the path is not a tile's number."
        if not path and tile != 1:
            return path, tile, f"The path starts on tile {tile}, not on tile 1."
        if path:
            last, halves = path[-1], floor.touching(path[-1], tile)
            if last == tile:
                return path, tile, f"Step {len(path)} stays on tile {tile}."
            if halves is None:
                return path, tile, f"Step {len(path)}: tiles {last} and {tile} do not touch."
            here, there = floor.number(last, halves[0]), floor.number(tile, halves[1])
            if here != there:
                return path, tile, f"Step {len(path)}: tile {last} shows {here}, tile {tile} shows {there}."
        path.append(tile)
    return path, None, "" if path else "The output has no path."


def examine(floor: Floor, out: Tokens, length: int, target: int) -> tuple[list[int], int | None, list[str]]:
    """As `follow`, with the faults that the checker names, in its order."""
    if out.at_end():
        return [], None, ["The output is empty."]
    try:
        stated = out.integer(1, 500 * 500)
    except WrongAnswer:
        return [], None, [f"The output does not start with the length, {length}."]
    path, wrong, fault = follow(floor, out, stated)
    if not fault and path[-1] != target:
        fault = f"The path ends on tile {path[-1]}, not on tile {target}."
    if stated != length:
        return path, wrong, [f"The shortest path has length {length}, not {stated}.", *filter(None, [fault])]
    if not fault and not out.at_end():
        fault = "There is more after the path."
    return path, wrong, [fault] if fault else []


def element(name: str, content: object = "", **attributes: object) -> str:
    values = {
        key.replace("_", "-"): round(v, 1) if isinstance(v, float) else v for key, v in attributes.items()
    }
    start = "".join(f' {key}="{value}"' for key, value in values.items())
    return f"<{name}{start}>{content}</{name}>" if content != "" else f"<{name}{start}/>"


def stroke(points: list[Point], colour: str, width: float, **more: object) -> str:
    text = " ".join(f"{round(x, 1):g},{round(y, 1):g}" for x, y in points)
    return element("polyline", points=text, fill="none", stroke=colour, stroke_width=width, **more)


def dot(x: float, y: float) -> str:
    return element("circle", cx=x, cy=y, r=5, fill=PATH, stroke=PAPER)


def star(x: float, y: float) -> str:
    outline = "l2.4 5.3 5.7.6-4.3 3.9 1.2 5.7-5-2.9-5 2.9 1.2-5.7-4.3-3.9 5.7-.6z"
    return element("path", d=f"M{x:.1f} {y - 8.5:.1f}{outline}", fill="#f5b800", stroke=INK)


def cross(x: float, y: float) -> str:
    d = f"M{x - 5:.1f} {y - 5:.1f}l10 10m0-10-10 10"
    return element("path", d=d, stroke=PAPER, stroke_width=6) + element(
        "path", d=d, stroke=FAULT, stroke_width=3
    )


def arrow(start: Point, end: Point) -> str:
    (x, y), (to_x, to_y) = start, end
    size = 5 / max(abs(to_x - x), abs(to_y - y))
    dx, dy = (to_x - x) * size, (to_y - y) * size
    head = [(to_x - dx - dy, to_y - dy + dx), end, (to_x - dx + dy, to_y - dy - dx)]
    return stroke([start, end], PATH, 2.5) + stroke(head, PATH, 2.5)


def close_up(floor: Floor, xs: range, ys: range, path: list[int], wrong: int | None, target: int) -> str:
    """The tiles that lie wholly inside a window, each with its two numbers and, smaller, its own."""
    corners = {}
    for y in ys:
        for tile in floor.row(y):
            x = floor.corner(tile)[0]
            if x in xs and x + 1 in xs:
                corners[tile] = (x - xs.start) * HALF, (y - ys.start) * (HALF + 8)

    def step(a: int, b: int) -> tuple[Point, Point]:
        """Across the border between two tiles, clear of their numbers."""
        (ax, ay), (bx, by) = corners[a], corners[b]
        if ay == by:
            x, y, way = max(ax, bx), ay + 17, 1 if ax < bx else -1
            return (x - 8 * way, y), (x + 8 * way, y)
        outwards = 5 if (ax < bx) == (ay < by) else -5
        x, y, way = max(ax, bx) + HALF / 2 + outwards, max(ay, by), 1 if ay < by else -1
        return (x, y - 8 * way), (x, y + 8 * way)

    parts, visited = [], set(path)
    for tile, (x, y) in corners.items():
        look = {"fill": "#fff", "stroke": "#8a8f99"}
        if tile in visited:
            look = {"fill": VISITED, "stroke": PATH, "stroke_width": "2"}
        if tile == wrong:
            look = {"fill": "#fde3e0", "stroke": FAULT, "stroke_width": "2", "stroke_dasharray": "4 3"}
        parts.append(element("rect", x=x + 2, y=y + 2, width=2 * HALF - 4, height=HALF + 4, rx=5, **look))
        parts.append(stroke([(x + HALF, y + 8), (x + HALF, y + 26)], "#b9bdc6", 1))
        for half in (0, 1):
            number = floor.number(tile, half)
            parts.append(element("text", number, x=x + (half + 0.5) * HALF, y=y + 26, font_size=17))
        parts.append(element("text", tile, x=x + HALF, y=y + 37, font_size=9, fill="#4a5060"))
    steps = {(a, b) for a, b in pairwise(path) if a in corners and b in corners}
    parts += [arrow(*step(a, b)) for a, b in sorted(steps)]
    for tile, mark in ((1, dot), (target, star)):
        if tile in corners:
            parts.append(mark(corners[tile][0] + (9 if mark is dot else HALF), corners[tile][1] + 9))
    if wrong in corners:
        x, y = corners[wrong][0] + HALF, corners[wrong][1] + 3
        if path and floor.touching(path[-1], wrong):
            (ax, ay), (bx, by) = step(path[-1], wrong)
            x, y = (ax + bx) / 2, (ay + by) / 2
        elif path:
            start = corners[path[-1]][0] + HALF, corners[path[-1]][1] + 3
            parts.append(stroke([start, (x, y)], FAULT, 2, stroke_dasharray="5 4"))
        parts.append(cross(x, y))
    return element("g", "\n".join(parts), text_anchor="middle")


def overview(floor: Floor, xs: range, ys: range, path: list[int], wrong: int | None, target: int) -> str:
    """The whole floor as a rectangle, with the path's outline and a frame around the close-up."""
    scale = MAP_HEIGHT / floor.n

    def centre(tile: int) -> Point:
        x, y = floor.corner(tile)
        return (x + 1) * scale, (y + 0.5) * scale

    parts = [element("rect", width=2 * MAP_HEIGHT, height=MAP_HEIGHT, fill="#fff", stroke="#8a8f99")]
    if path:
        outline = list(map(centre, path[:: len(path) // MAP_POINTS + 1] + path[-1:]))
        parts.append(stroke(outline, PATH, 1.5 if len(path) < MAP_POINTS else 0.6))
    width, height = max(len(xs) * scale, 24), max(len(ys) * scale, 20)
    x, y = ((xs.start + xs.stop) * scale - width) / 2, ((ys.start + ys.stop) * scale - height) / 2
    parts.append(
        element("rect", x=x, y=y, width=width, height=height, fill="none", stroke=INK, stroke_width=2)
    )
    parts += [dot(*centre(1)), star(*centre(target))]
    if wrong:
        if path:
            parts.append(stroke([centre(path[-1]), centre(wrong)], FAULT, 2, stroke_dasharray="5 4"))
        parts.append(cross(*centre(wrong)))
    return "\n".join(parts)


def draw(input: str, output: str, answer: str) -> str:
    floor, best, out = Floor(input), Tokens(answer, trusted=True), Tokens(output)
    length = best.integer(1)
    target = best.integers(length)[-1]
    path, wrong, faults = examine(floor, out, length, target)

    parts, captions, top = [], [*faults], MARGIN
    xs, ys = range(2 * floor.n), range(floor.n)
    if floor.n > WHOLE_UP_TO:
        x, y = floor.corner(path[-1] if path else wrong or 1)
        x = min(max(x + 1 - CLOSE_UP, 0), 2 * (floor.n - CLOSE_UP))
        y = min(max(y - CLOSE_UP // 2, 0), floor.n - CLOSE_UP)
        xs, ys = range(x, x + 2 * CLOSE_UP), range(y, y + CLOSE_UP)
        whole = overview(floor, xs, ys, path, wrong, target)
        parts.append(element("g", whole, transform=f"translate({MARGIN} {top})"))
        top += MAP_HEIGHT + MARGIN
        captions.append(f"All {floor.n} rows, and a close-up of the frame.")
    near = close_up(floor, xs, ys, path, wrong, target)
    parts.append(element("g", near, transform=f"translate({MARGIN} {top})"))
    top += len(ys) * (HALF + 8)

    if captions:
        for caption in captions:
            top += 20
            weight = "bold" if caption in faults else "normal"
            parts.append(element("text", caption, x=MARGIN, y=top, font_size=12, font_weight=weight))
        top += 22
        legend = [(dot, "start"), (star, "target")] + [(cross, "first illegal step")] * bool(wrong)
        for i, (mark, name) in enumerate(legend):
            x = MARGIN + 8 + 76 * i
            parts += [mark(x, top - 4), element("text", name, x=x + 13, y=top, font_size=12)]

    width = 2 * MARGIN + max([len(xs) * HALF, *(max(15 * len(caption) // 2, 290) for caption in captions)])
    height = top + MARGIN
    title = element("title", "The floor. " + (" ".join(faults) or f"A shortest path, of length {length}."))
    paper = element("rect", width=width, height=height, rx=8, fill=PAPER)
    picture = element(
        "svg",
        "\n".join(["", title, paper, *parts, ""]),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        width=width,
        height=height,
        font_family="sans-serif",
        fill=INK,
        stroke_linecap="round",
        stroke_linejoin="round",
    )
    return picture + "\n"
