// A record with room for a name, for each of half a million students, takes 100 MB.
#include <cstdio>
#include <vector>

struct Student {
    int number, shown;
    char name[200];
};

int main() {
    int n;
    scanf("%d", &n);
    std::vector<Student> students(n);
    for (int i = 0; i < n; i++) {
        students[i].number = i + 1;
        scanf("%d", &students[i].shown);
    }
    std::vector<int> vacant(1 << 19);
    for (int i = 1; i < 1 << 19; i++) vacant[i] = i & -i;
    std::vector<Student *> standings(n);
    for (int i = n - 1; i >= 0; i--) {
        int place = 0, k = students[i].shown;
        for (int step = 1 << 18; step > 0; step /= 2) {
            if (vacant[place + step] < k) k -= vacant[place += step];
            else vacant[place + step]--;
        }
        standings[place] = &students[i];
    }
    for (Student *student : standings) printf("%d ", student->number);
}
