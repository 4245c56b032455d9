// The tree is one leaf short when N is a power of two plus one.
#include <stdio.h>

static int shown[500001], standings[1 << 20], free_places[1 << 20];

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 1; i <= n; i++)
        if (scanf("%d", &shown[i]) != 1) return 1;
    int leaves = 1;
    while (leaves < n - 1) leaves *= 2;
    for (int v = 2 * leaves - 1; v >= 1; v--) free_places[v] = v >= leaves ? 1 : 2 * free_places[2 * v];
    for (int i = n; i >= 1; i--) {
        int v = 1, rank = shown[i];
        while (v < leaves) {
            v *= 2;
            if (free_places[v] < rank) rank -= free_places[v++];
            free_places[v]--;
        }
        standings[v - leaves + 1] = i;
    }
    for (int i = 1; i <= n; i++) printf("%d ", standings[i]);
}
