// Never goes back to an earlier row.
#include <stdio.h>

static int left[250001], right[250001], from[250001], length[250001], queue[250001], queued;

static void step(int a, int b, int matches) {
    if (!matches || length[b]) return;
    from[b] = a;
    length[b] = length[a] + 1;
    queue[queued++] = b;
}

static void print(int tile) {
    if (tile != 1) print(from[tile]);
    printf("%d ", tile);
}

int main(void) {
    int n, target = 1;
    if (scanf("%d", &n) != 1) return 1;
    int tiles = n * n - n / 2;
    for (int t = 1; t <= tiles; t++)
        if (scanf("%d %d", &left[t], &right[t]) != 2) return 1;
    step(0, 1, 1);
    for (int i = 0; i < queued; i++) {
        int t = queue[i], x = (t - 1) % (2 * n - 1);
        if (t > target) target = t;
        if (x != 0 && x != n) step(t, t - 1, left[t] == right[t - 1]);
        if (x != n - 1 && x != 2 * n - 2) step(t, t + 1, right[t] == left[t + 1]);
        if (t + n - 1 <= tiles && x != 0) step(t, t + n - 1, left[t] == right[t + n - 1]);
        if (t + n <= tiles && x != n - 1) step(t, t + n, right[t] == left[t + n]);
    }
    printf("%d\n", length[target]);
    print(target);
}
