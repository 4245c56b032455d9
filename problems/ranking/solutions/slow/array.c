// Inserts into an array, moving whichever side is shorter. Quadratic, with a tiny constant.
#include <stdio.h>
#include <string.h>

static int shown[500001], room[1000002];

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 1; i <= n; i++)
        if (scanf("%d", &shown[i]) != 1) return 1;
    int *standings = room + 500000;
    for (int i = 1; i <= n; i++) {
        int ahead = shown[i] - 1, behind = i - shown[i];
        if (ahead < behind) {
            memmove(standings, standings + 1, ahead * sizeof(int));
            standings--;
        } else {
            memmove(standings + shown[i] + 1, standings + shown[i], behind * sizeof(int));
        }
        standings[shown[i]] = i;
    }
    for (int i = 1; i <= n; i++) printf("%d ", standings[i]);
}
