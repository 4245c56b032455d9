# Builds the path by recursion, which long paths take past Python's limit.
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

    def path_to(t):
        return [1] if t == 0 else [*path_to(came_from[t]), t + 1]

    path = path_to(max(queue))
    print(len(path))
    print(*path)


main()
