// Union-find names the target. Dijkstra's algorithm then measures every tile's distance from it, and
// the path walks downhill from tile 1. Ties break the other way than in the reference.
#include <stdio.h>

enum { MOST = 250001 };
static int left[MOST], right[MOST], leader[MOST], neighbours[MOST][6], degree[MOST], distance[MOST];
static long long heap[MOST];
static int heap_size;

static int find(int tile) {
    while (leader[tile] != tile) tile = leader[tile] = leader[leader[tile]];
    return tile;
}

static void join(int a, int b) {
    neighbours[a][degree[a]++] = b;
    neighbours[b][degree[b]++] = a;
    int root = find(a);
    leader[find(b)] = root;
}

static void push(int tile, int length) {
    long long key = (long long)length * MOST + tile;
    int i = ++heap_size;
    for (; i > 1 && heap[i / 2] > key; i /= 2) heap[i] = heap[i / 2];
    heap[i] = key;
    distance[tile] = length;
}

static int pop(void) {
    long long top = heap[1], key = heap[heap_size--];
    int i = 1;
    for (int child = 2; child <= heap_size; i = child, child *= 2) {
        if (child < heap_size && heap[child + 1] < heap[child]) child++;
        if (heap[child] >= key) break;
        heap[i] = heap[child];
    }
    heap[i] = key;
    return top % MOST;
}

int main(void) {
    int n, tile = 0;
    if (scanf("%d", &n) != 1) return 1;
    for (int y = 0; y < n; y++) {
        for (int x = 0; x < n - y % 2; x++) {
            tile++;
            leader[tile] = tile;
            if (scanf("%d %d", &left[tile], &right[tile]) != 2) return 1;
            if (x > 0 && right[tile - 1] == left[tile]) join(tile - 1, tile);
            if (y > 0 && (y % 2 || x > 0) && right[tile - n] == left[tile]) join(tile - n, tile);
            if (y > 0 && x < n - 1 && left[tile - n + 1] == right[tile]) join(tile - n + 1, tile);
        }
    }
    while (find(tile) != find(1)) tile--;

    // All steps cost the same, so a tile's first distance is final.
    for (push(tile, 1); heap_size > 0;) {
        int here = pop();
        for (int i = 0; i < degree[here]; i++)
            if (distance[neighbours[here][i]] == 0) push(neighbours[here][i], distance[here] + 1);
    }

    printf("%d\n1", distance[1]);
    for (int here = 1; here != tile;) {
        int i = degree[here] - 1;
        while (distance[neighbours[here][i]] != distance[here] - 1) i--;
        here = neighbours[here][i];
        printf(" %d", here);
    }
    printf("\n");
}
