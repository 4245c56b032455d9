// Sorts by the place shown, the later student first, as if places never changed.
#include <stdio.h>

static int shown[500001], latest[500001], earlier[500001];

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 1; i <= n; i++)
        if (scanf("%d", &shown[i]) != 1) return 1;
    for (int i = 1; i <= n; i++) {
        earlier[i] = latest[shown[i]];
        latest[shown[i]] = i;
    }
    for (int place = 1; place <= n; place++)
        for (int i = latest[place]; i != 0; i = earlier[i]) printf("%d ", i);
}
