// Breadth-first search over the tiles, laid out on a grid of halves.
#include <cstdio>
#include <vector>

struct Half {
    int tile, number;
};
static Half grid[502][1002];  // with a border of tile 0

int main() {
    int n;
    if (std::scanf("%d", &n) != 1) return 1;
    std::vector<int> row(1), column(1);
    for (int y = 1; y <= n; y++) {
        for (int x = y % 2 ? 1 : 2; x < 2 * n; x += 2) {
            grid[y][x].tile = grid[y][x + 1].tile = row.size();
            if (std::scanf("%d %d", &grid[y][x].number, &grid[y][x + 1].number) != 2) return 1;
            row.push_back(y);
            column.push_back(x);
        }
    }

    std::vector<int> came_from(row.size()), queue = {1};
    came_from[1] = -1;
    int target = 1;
    for (size_t i = 0; i < queue.size(); i++) {
        int tile = queue[i], y = row[tile];
        if (tile > target) target = tile;
        for (int x : {column[tile] + 1, column[tile]}) {
            for (Half other : {grid[y][x + 1], grid[y][x - 1], grid[y + 1][x], grid[y - 1][x]}) {
                if (other.number == grid[y][x].number && came_from[other.tile] == 0) {
                    came_from[other.tile] = tile;
                    queue.push_back(other.tile);
                }
            }
        }
    }

    std::vector<int> path;
    for (int tile = target; tile != -1; tile = came_from[tile]) path.push_back(tile);
    std::printf("%zu\n", path.size());
    for (size_t i = path.size(); i-- > 0;) std::printf("%d%c", path[i], i ? ' ' : '\n');
}
