// Divide and conquer, forwards. The students of a range are kept in order, each with their place at
// the range's end. Merging shifts the earlier half past those of the later half. O(N log N).
#include <stdio.h>
#include <string.h>

typedef struct {
    int student, place;
} Entry;

static Entry entries[500000], merged[500000];

static void rank(int from, int to) {
    if (to - from < 2) return;
    int half = (from + to) / 2, early = from, late = half;
    rank(from, half);
    rank(half, to);
    for (int i = from; i < to; i++) {
        int overtaken_by = late - half;
        if (early == half || (late < to && entries[late].place <= entries[early].place + overtaken_by)) {
            merged[i] = entries[late++];
        } else {
            merged[i] = entries[early++];
            merged[i].place += overtaken_by;
        }
    }
    memcpy(entries + from, merged + from, (to - from) * sizeof(Entry));
}

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++) {
        entries[i].student = i + 1;
        if (scanf("%d", &entries[i].place) != 1) return 1;
    }
    rank(0, n);
    for (int i = 0; i < n; i++) printf("%d%c", entries[i].student, i + 1 < n ? ' ' : '\n');
}
