// Right, but its prompt ends up in the output.
#include <stdio.h>

int p[500001], result[500001], used[1 << 20];

int take(int node, int low, int high, int k) {
    used[node]++;
    if (low == high) return low;
    int mid = (low + high) / 2, free_left = mid - low + 1 - used[2 * node];
    if (k <= free_left) return take(2 * node, low, mid, k);
    return take(2 * node + 1, mid + 1, high, k - free_left);
}

int main(void) {
    int n;
    printf("Enter N: ");
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) scanf("%d", &p[i]);
    for (int i = n; i >= 1; i--) result[take(1, 1, n, p[i])] = i;
    for (int i = 1; i <= n; i++) printf("%d ", result[i]);
    return 0;
}
