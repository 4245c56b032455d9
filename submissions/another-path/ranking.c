// Keeps the standings in blocks, and splits a block when it is full.
#include <stdio.h>
#include <string.h>

#define BLOCK 4096

int pool[256][BLOCK], *block[256] = {pool[0]}, size[256], blocks = 1;

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) {
        int at, b = 0;
        scanf("%d", &at);
        for (at--; at > size[b]; b++) at -= size[b];
        memmove(block[b] + at + 1, block[b] + at, (size[b] - at) * sizeof(int));
        block[b][at] = i;
        if (++size[b] < BLOCK) continue;
        for (int j = blocks; j > b + 1; j--) {
            block[j] = block[j - 1];
            size[j] = size[j - 1];
        }
        block[b + 1] = memcpy(pool[blocks++], block[b] + BLOCK / 2, BLOCK / 2 * sizeof(int));
        size[b] = size[b + 1] = BLOCK / 2;
    }
    for (int b = 0; b < blocks; b++)
        for (int j = 0; j < size[b]; j++) printf("%d ", block[b][j]);
    return 0;
}
