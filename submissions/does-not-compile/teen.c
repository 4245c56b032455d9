// A semicolon is missing.
#include <stdio.h>

int main(void) {
    int needs[8] = {0, 1 << 2, 0, 0, 1 << 1 | 1 << 3, 1 << 3, 0, 1 << 1};
    int x, y, done = 0, order[7]
    while (scanf("%d %d", &x, &y) == 2 && x != 0) needs[y] |= 1 << x;
    for (int i = 0; i < 7; i++) {
        int chore = 1;
        while (chore <= 7 && (done >> chore & 1 || needs[chore] & ~done)) chore++;
        if (chore > 7) {
            printf("Cannot complete these tasks.  Going to bed.\n");
            return 0;
        }
        order[i] = chore;
        done |= 1 << chore;
    }
    for (int i = 0; i < 7; i++) printf("%d ", order[i]);
    return 0;
}
