#include <algorithm>
#include <cstdio>

int main() {
    int first[15] = {1, 1, 2, 3, 3}, then[15] = {7, 4, 1, 4, 5}, rules = 5;
    for (int x, y; scanf("%d %d", &x, &y) == 2 && x != 0; rules++) {
        first[rules] = x;
        then[rules] = y;
    }
    int order[7] = {1, 2, 3, 4, 5, 6, 7};
    do {
        bool kept = true;
        for (int r = 0; r < rules; r++)
            kept = kept && std::find(order, order + 7, first[r]) < std::find(order, order + 7, then[r]);
        if (kept) {
            for (int chore : order) printf("%d ", chore);
            return 0;
        }
    } while (std::next_permutation(order, order + 7));
    puts("Cannot complete these tasks. Going to bed.");
}
