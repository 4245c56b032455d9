// A search tree by place that is never balanced. Quadratic when many go to the same spot.
#include <stdio.h>

static int shown[500001];
static struct Node {
    int left, right, ahead;
} nodes[500001];

static void print(int student) {
    for (; student != 0; student = nodes[student].right) {
        print(nodes[student].left);
        printf("%d ", student);
    }
}

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 1; i <= n; i++)
        if (scanf("%d", &shown[i]) != 1) return 1;
    int root = 0;
    for (int i = 1; i <= n; i++) {
        int *link = &root, place = shown[i];
        while (*link != 0) {
            struct Node *node = &nodes[*link];
            if (place <= node->ahead + 1) {
                node->ahead++;
                link = &node->left;
            } else {
                place -= node->ahead + 1;
                link = &node->right;
            }
        }
        *link = i;
    }
    print(root);
}
