# Every key of a course file. Later releases must load this as it is: add to it, never edit it.
title: Εργασία 1
roster: roster.csv
weights:
  double: 7.5
  square: 2.5
late_penalty: 20%
overrides:
  - author: 101
    problem: double
    score: 90
    reason: the statement was unclear
  - author: Ελληνικό Όνομα
    problem: square
    add: -10%
    reason: no comments
  - author: 103
    late: false
    reason: extension granted
  - author: 104
    score: 6
    reason: examined orally
open_tests:
  - double/small/*
files:
  "*/notes.py": ignore
  "*/first.py": double
