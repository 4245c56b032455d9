"""Programs that may be copies of each other. It is evidence for the teacher, and changes no grade.

tokens.py reduces a source to what a copy keeps, and pairs.py finds and scores the pairs.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from judge.base.encoding import decode
from judge.base.text import excerpt, visible
from judge.grading import Engine
from judge.grading.results import source_file
from judge.languages.variants import C_LANGUAGES
from judge.model.results import ComparedProgram, Flag, Passage, SimilarityCounts, SimilarPair
from judge.model.submission import Submission
from judge.review.copies.pairs import FLAGGED, Comparison, Pair, Text
from judge.review.copies.tokens import tokeniser

_UNFLAGGED = 10  # pairs that are listed below the flagged ones, for each problem and language
_MAX_BYTES = 200_000  # of each file; the rest of a larger one is a table of data


@dataclass
class Copies:
    pairs: list[SimilarPair] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    counts: list[SimilarityCounts] = field(default_factory=list)
    unchanged: set[tuple[str, str]] = field(default_factory=set)  # problem and source: only starter code
    members: dict[str, tuple[str, ...]] = field(default_factory=dict)  # of each author's team, by id

    def among(self, flags: Sequence[Flag]) -> list[Flag]:
        """With its own flags, and without those for handing back the starter code."""
        kept = []
        for flag in (*flags, *self.flags):
            if (
                flag.kind == "identical-sources"
                and (flag.problem, flag.evidence.split("\n")[0]) in self.unchanged
            ):
                continue
            if flag.kind in ("identical-sources", "similar-sources"):  # no one member answers for a team
                ids = (member for id in flag.author_ids for member in self.members.get(id, (id,)))
                flag = replace(flag, author_ids=tuple(ids))
            kept.append(flag)
        return kept


class _Group:
    """One problem's submissions in one language: this class's, then earlier ones."""

    def __init__(
        self, engine: Engine, now: list[Submission], earlier: list[Submission], starter: Sequence[str]
    ) -> None:
        self._engine, self.now, self.all = engine, now, [*now, *earlier]
        texts = [self._text(one, at < len(now)) for at, one in enumerate(self.all)]
        given = [
            Text(None, {"": text}, cutter) for cutter in {one.tokeniser for one in texts} for text in starter
        ]
        self.comparison = Comparison(texts, given)

    def _text(self, submission: Submission, is_current: bool) -> Text:
        language = self._engine.languages[submission.program.language]
        files = {
            visible(file.name): decode(self._engine.store.read(file.digest, _MAX_BYTES), whole=False)
            for file in submission.program.files
        }
        cutter = tokeniser(language.lexer, language.extensions[0][1:])
        return Text((is_current, submission.author.unit), files, cutter)

    def pairs(self) -> Iterator[Pair]:
        """Two authors are listed once, by their most alike attempts."""
        seen, unflagged = set(), 0
        for pair in self.comparison.closest(range(len(self.now))):
            owners = frozenset(self.comparison.texts[at].owner for at in (pair.first, pair.second))
            if owners not in seen and (
                pair.is_flagged or (pair.similarity >= FLAGGED / 2 and unflagged < _UNFLAGGED)
            ):
                seen.add(owners)
                unflagged += not pair.is_flagged
                yield pair

    def _program(self, at: int, passages: tuple[Passage, ...]) -> ComparedProgram:
        one, is_current = self.all[at], at < len(self.now)
        return ComparedProgram(
            one.author.team or one.author.name,
            one.source,
            one.program.language,
            passages,
            one.author.id if is_current else "",
            one.attempt if is_current else 0,
            () if is_current else tuple(source_file(self._engine.store, file) for file in one.program.files),
        )

    def stored(self, pair: Pair) -> SimilarPair:
        left, right = self.comparison.passages(pair)
        programs = self._program(pair.first, left), self._program(pair.second, right)
        return SimilarPair(self.now[0].problem, pair.similarity, pair.is_flagged, programs)

    def is_identical(self, pair: Pair) -> bool:
        """Such a pair has a flag already."""
        one, other = (
            sorted(f.digest for f in self.all[at].program.files) for at in (pair.first, pair.second)
        )
        return one == other and pair.second < len(self.now)


def _flag(pair: SimilarPair) -> Flag:
    other = pair.programs[1]
    what = (
        "The programs are"
        if other.author_id
        else f"This program and {other.source}, from an earlier class, are"
    )
    message = f"{what} {pair.similarity:.0%} alike, apart from starter code and what most of the class wrote."
    authors = tuple(each.author_id for each in pair.programs if each.author_id)
    return Flag("similar-sources", pair.problem, authors, message, pair.sources)


def _grouped(engine: Engine, submissions: Sequence[Submission]) -> dict[tuple[str, str], list[Submission]]:
    """A team's work is taken once. C can be handed in as C++, so the two are compared."""
    groups = defaultdict(list)
    for one in {(each.author.unit, each.problem, each.source): each for each in submissions}.values():
        if language := engine.languages.get(one.program.language):
            groups[one.problem, "c" if language.base_id in C_LANGUAGES else language.lexer].append(one)
    return groups


def _compare(
    engine: Engine, now: Sequence[Submission], earlier: Sequence[Submission], starter: Sequence[str]
) -> Copies:
    copies, before = Copies(), _grouped(engine, earlier)
    short: dict[str, list[bool]] = defaultdict(list)
    for (problem, lexer), submissions in _grouped(engine, now).items():
        group = _Group(engine, submissions, before[problem, lexer], starter)
        for at, one in enumerate(submissions):
            short[problem].append(group.comparison.is_too_short(at))
            if group.comparison.is_all_given(at):
                copies.unchanged.add((problem, one.source))
        for pair in group.pairs():
            copies.pairs.append(group.stored(pair))
            if pair.is_flagged and not group.is_identical(pair):
                copies.flags.append(_flag(copies.pairs[-1]))
    teams = defaultdict(list)
    for author in dict.fromkeys(one.author for one in now):
        teams[author.unit].append(author.id)
    copies.members = {id: tuple(ids) for ids in teams.values() for id in ids}
    copies.pairs.sort(key=lambda pair: (not pair.is_flagged, -pair.similarity))
    copies.counts = [SimilarityCounts(problem, len(each), sum(each)) for problem, each in short.items()]
    return copies


def find_copies(
    engine: Engine, now: Sequence[Submission], earlier: Sequence[Submission], starter: Sequence[str]
) -> Copies:
    """`starter` holds the text of each source that the class was given."""
    try:
        return _compare(engine, now, earlier, starter)
    except Exception as error:
        message = "The search for copies failed. No grade is affected."
        return Copies(flags=[Flag("review-failed", "", (), message, excerpt(repr(error), 300))])
