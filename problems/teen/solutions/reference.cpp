// Topological sort that takes the smallest ready chore from a heap.
#include <cstdio>
#include <queue>
#include <vector>

int main() {
    std::vector<int> later[8] = {{}, {7, 4}, {1}, {4, 5}};
    for (int x, y; std::scanf("%d %d", &x, &y) == 2 && x != 0;) later[x].push_back(y);

    int waiting[8] = {};
    for (const auto &chores : later)
        for (int chore : chores) waiting[chore]++;

    std::priority_queue<int, std::vector<int>, std::greater<int>> ready;
    for (int chore = 1; chore <= 7; chore++)
        if (waiting[chore] == 0) ready.push(chore);

    std::vector<int> order;
    while (!ready.empty()) {
        order.push_back(ready.top());
        ready.pop();
        for (int chore : later[order.back()])
            if (--waiting[chore] == 0) ready.push(chore);
    }

    if (order.size() < 7) {
        std::puts("Cannot complete these tasks.  Going to bed.");
        return 0;
    }
    for (int i = 0; i < 7; i++) std::printf("%d%c", order[i], i < 6 ? ' ' : '\n');
}
