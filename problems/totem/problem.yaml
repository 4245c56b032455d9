title: Totem
source: Croatian Open Competition in Informatics (COCI) 2012/13, round 5, "Totem"
time_limit: 2 s
memory_limit: 256 MB

solutions:
  from-the-target.c: AC
  length-only.c: {verdict: PA, score: 50}
  wrong/backwards.c: {verdict: PA, score: 50..60}
  wrong/farthest-tile.c: [WA, PA]
  wrong/no-left-steps.c: [WA, PA]
  wrong/no-upward-steps.c: [WA, PA]
  wrong/overhanging-halves.c: [WA, PA]
  wrong/short-lengths.c: WA
  wrong/stack.c: WA
  wrong/stops-in-last-row.c: WA
  wrong/wraps-around.c: [WA, PA]

stress:
  - few-2 {1..6} {seed}
  - few-3 {2..8} {seed}
  - mostly-50 {2..9} {seed}
  - maze {3..7} {seed}
  - maze {3..7} shut-totem {seed}
