// Each insertion moves everyone behind it: enough for the small group, too slow for the large one.
#include <cstdio>
#include <vector>

int main() {
    int n;
    scanf("%d", &n);
    std::vector<int> standings;
    for (int i = 1; i <= n; i++) {
        int place;
        scanf("%d", &place);
        standings.insert(standings.begin() + place - 1, i);
    }
    for (int student : standings) printf("%d ", student);
    printf("\n");
}
