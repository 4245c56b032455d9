title: The hidden ammeter
source: Greek national informatics contest (Πανελλήνιος Διαγωνισμός Πληροφορικής), "rafting"
aliases: [rafting, ammeter]
time_limit: 1 s
memory_limit: 64 MB

groups:
  small: {points: 50, constraints: {max_n: 10000}}
  large: {points: 50}

solutions:
  merge.c: AC
  slow/array.c: {verdict: TLE, score: 50..60}
  slow/linked-list.c: {verdict: TLE, score: 50..60}
  slow/unbalanced-tree.c: {verdict: TLE, score: 50..60}
  wrong/inverse.c: WA
  wrong/leader-shortcut.c: WA
  wrong/lone-student.c: WA
  wrong/short-numbers.c: {verdict: WA, score: 50}
  wrong/sorts-by-place.c: WA
  wrong/swaps.c: WA
  wrong/tree-too-small.c: WA

stress:
  - random {1..4} {seed}
  - random {1..40} {seed}
  - either-end+random {1..20} {seed}
