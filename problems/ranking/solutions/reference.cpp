// The last student's place is final. Going backwards, student i takes the p_i-th place that is
// still free, which a Fenwick tree finds in one descent. O(N log N).
#include <cstdio>

constexpr int SIZE = 1 << 19;
static int shown[SIZE], standings[SIZE], free_places[SIZE];

static int read_number() {
    int c = getchar_unlocked(), value = 0;
    while (c != EOF && c < '0') c = getchar_unlocked();
    for (; c >= '0'; c = getchar_unlocked()) value = 10 * value + c - '0';
    return value;
}

static int take_free_place(int rank) {
    int before = 0;
    for (int step = SIZE / 2; step > 0; step /= 2) {
        int &count = free_places[before + step];
        if (count < rank) {
            rank -= count;
            before += step;
        } else {
            count--;
        }
    }
    return before + 1;
}

int main() {
    int n = read_number();
    for (int i = 1; i <= n; i++) shown[i] = read_number();
    for (int i = 1; i < SIZE; i++) free_places[i] = i & -i;
    for (int i = n; i >= 1; i--) standings[take_free_place(shown[i])] = i;
    for (int i = 1; i <= n; i++) std::printf("%d%c", standings[i], i < n ? ' ' : '\n');
}
