#include <bits/stdc++.h>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    vector<int> p(n + 1), taken(n + 1), standings(n + 1);
    for (int i = 1; i <= n; i++) cin >> p[i];
    for (int i = n; i >= 1; i--) {
        int place = 0, rank = p[i];
        for (int step = 1 << 18; step; step >>= 1) {
            if (place + step <= n && step - taken[place + step] < rank) {
                place += step;
                rank -= step - taken[place];
            }
        }
        standings[++place] = i;
        for (; place <= n; place += place & -place) taken[place]++;
    }
    for (int i = 1; i <= n; i++) cout << standings[i] << " \n"[i == n];
}
