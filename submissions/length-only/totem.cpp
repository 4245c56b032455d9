// Finds the length and leaves the path out, for half the points.
#include <cstdio>
#include <queue>
#include <vector>

int main() {
    int n;
    scanf("%d", &n);
    int tiles = n * n - n / 2;
    std::vector<int> a(tiles), b(tiles), length(tiles);
    std::vector<std::vector<int>> next(tiles);
    auto link = [&](int s, int t) {
        if (b[s] != a[t]) return;
        next[s].push_back(t);
        next[t].push_back(s);
    };
    for (int t = 0; t < tiles; t++) {
        scanf("%d %d", &a[t], &b[t]);
        int x = t % (2 * n - 1);
        if (x != 0 && x != n) link(t - 1, t);
        if (t >= n && x != 0) link(t - n, t);
        if (t >= n && x != n - 1) link(t, t - n + 1);
    }
    std::queue<int> todo;
    length[0] = 1;
    for (todo.push(0); !todo.empty(); todo.pop()) {
        for (int t : next[todo.front()]) {
            if (length[t]) continue;
            length[t] = length[todo.front()] + 1;
            todo.push(t);
        }
    }
    while (length.back() == 0) length.pop_back();
    printf("%d\n", length.back());
}
