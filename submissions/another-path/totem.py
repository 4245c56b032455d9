# Tries downward steps first, so it often prints another shortest path than the answer file.
import sys


def main():
    size, *halves = sys.stdin.read().split()
    n = int(size)
    left, right = halves[::2], halves[1::2]
    tiles = len(left)
    came_from = [None] * tiles
    came_from[0] = 0
    queue = [0]
    for t in queue:
        x = t % (2 * n - 1)
        if x != 0:
            for u in (t + n - 1, t - n) if x == n else (t + n - 1, t - n, t - 1):
                if 0 <= u < tiles and came_from[u] is None and right[u] == left[t]:
                    came_from[u] = t
                    queue.append(u)
        if x != n - 1:
            for u in (t + n, t - n + 1) if x == 2 * n - 2 else (t + n, t - n + 1, t + 1):
                if 0 <= u < tiles and came_from[u] is None and left[u] == right[t]:
                    came_from[u] = t
                    queue.append(u)
    path = [max(queue)]
    while path[-1] != 0:
        path.append(came_from[path[-1]])
    print(len(path))
    print(" ".join(str(t + 1) for t in reversed(path)))


main()
