// Numbers the tiles of its path as if every row had N of them.
#include <stdio.h>

int n;
int tile[502][1002], number[502][1002], row[250001], col[250001], parent[250001], dist[250001], q[250001];

void print_path(int t) {
    if (t != 1) print_path(parent[t]);
    printf("%d ", (row[t] - 1) * n + (col[t] + 1) / 2);
}

int main(void) {
    int count = 0;
    scanf("%d", &n);
    for (int r = 1; r <= n; r++) {
        for (int c = 2 - r % 2; c < 2 * n; c += 2) {
            count++;
            row[count] = r;
            col[count] = c;
            tile[r][c] = tile[r][c + 1] = count;
            scanf("%d %d", &number[r][c], &number[r][c + 1]);
        }
    }
    int dr[] = {1, 0, 0, -1}, dc[] = {0, 1, -1, 0}, head = 0, tail = 0, best = 1;
    q[tail++] = dist[1] = 1;
    while (head < tail) {
        int t = q[head++], r = row[t];
        if (t > best) best = t;
        for (int c = col[t]; c <= col[t] + 1; c++) {
            for (int d = 0; d < 4; d++) {
                int next = tile[r + dr[d]][c + dc[d]];
                if (number[r + dr[d]][c + dc[d]] != number[r][c] || dist[next]) continue;
                dist[next] = dist[t] + 1;
                parent[next] = t;
                q[tail++] = next;
            }
        }
    }
    printf("%d\n", dist[best]);
    print_path(best);
    return 0;
}
