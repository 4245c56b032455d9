title: It's tough being a teen!
source: Canadian Computing Competition 2006, problem J4
aliases: [chores]
time_limit: 1 s
memory_limit: 64 MB

solutions:
  every-order.py: AC
  wrong/counts-repeats.py: WA
  wrong/depth-first.py: WA
  wrong/ignores-self-rule.py: WA
  wrong/keeps-scanning.py: WA
  wrong/nine-rules.py: WA
  wrong/plain-queue.py: WA
  wrong/short-cycles-only.py: WA
  wrong/six-suffice.py: WA

stress:
  - any {0..3} {seed}
  - possible {0..10} {seed}
  - spoiled {1..10} {seed}
  - spoiled 10 {seed}
