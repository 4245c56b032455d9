// Sends the overtaken student to the end instead of moving everyone down by one.
#include <stdio.h>

static int shown[500001], standings[500001];

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 1; i <= n; i++)
        if (scanf("%d", &shown[i]) != 1) return 1;
    for (int i = 1; i <= n; i++) {
        standings[i] = standings[shown[i]];
        standings[shown[i]] = i;
    }
    for (int i = 1; i <= n; i++) printf("%d ", standings[i]);
}
