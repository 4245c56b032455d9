// Walks a linked list to each place. Quadratic unless all go near the front.
#include <stdio.h>

static int shown[500001], next[500001];

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 1; i <= n; i++)
        if (scanf("%d", &shown[i]) != 1) return 1;
    for (int i = 1; i <= n; i++) {
        int ahead = 0;
        for (int place = 1; place < shown[i]; place++) ahead = next[ahead];
        next[i] = next[ahead];
        next[ahead] = i;
    }
    for (int i = next[0]; i != 0; i = next[i]) printf("%d ", i);
}
