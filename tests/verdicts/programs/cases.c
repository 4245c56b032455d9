/* Reads `WHAT N`, does it, and prints `done`. This one is built as C and as C++. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#ifdef __cplusplus
#include <vector>
#endif

static volatile char huge[800 << 20];

static void touch(volatile char *memory, long megabytes) {
    for (long i = 0; i < megabytes << 20; i += 1024)
        memory[i] = 1;
}

static int descend(int depth) {
    volatile int kept = depth;
    return depth ? descend(depth - 1) + kept % 2 : 0;
}

int main(void) {
    char what[32];
    long n;
    if (scanf("%31s %ld", what, &n) != 2)
        return 1;
#ifdef __cplusplus
    if (!strcmp(what, "allocate"))
        touch(std::vector<char>(n << 20).data(), n);
#else
    if (!strcmp(what, "allocate"))
        touch(malloc(n << 20), n);
#endif
    if (!strcmp(what, "global"))
        touch(huge, n);
    assert(strcmp(what, "assert"));
    if (!strcmp(what, "null"))
        *(volatile int *)n = 1;
    if (!strcmp(what, "recurse") && descend((int)n) < 0)
        return 1;
    if (!strcmp(what, "sleep"))
        sleep((unsigned)n);
    while (!strcmp(what, "spin") && clock() < n * CLOCKS_PER_SEC)
        for (volatile int i = 0; i < 100000; i = i + 1) {}
    for (long i = 0; !strncmp(what, "flood", 5) && i < n * 1000; i++)
        fprintf(strcmp(what, "flood") ? stderr : stdout, "%999d\n", 1);
    for (long i = 0; !strcmp(what, "count") && i < n; i++)
        printf("%ld\n", i);
    puts("done");
    return !strcmp(what, "exit") ? (int)n : 0;
}
