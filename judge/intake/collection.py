"""The steps of intake, in order.

1. tree.py opens each PATH, whether it is a folder or an archive.
2. layout.py finds what each author handed in, and authors.py joins one author's parts.
3. uploads.py lists an author's files, and selection.py picks at most one submission for each problem.
"""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from judge.base.errors import UserError, suggestion
from judge.base.text import one_line
from judge.intake.authors import group_by_author
from judge.intake.context import Context
from judge.intake.handin import Layout
from judge.intake.layout import LayoutFinder, of_one_author
from judge.intake.people import merge_warnings
from judge.intake.selection import select
from judge.intake.tree import name_on_disk, open_path
from judge.languages import Languages
from judge.model.problem import Problem
from judge.model.submission import Intake, Notice, Submission
from judge.store import Store

_NOTICES_IN_ERROR = 5


def collect(
    paths: Sequence[Path],
    problems: Mapping[str, Problem],
    store: Store,
    languages: Languages,
    *,
    only: str | None = None,
    choices: Mapping[str, str] | None = None,
    others: Iterable[str] = (),
    ours: Iterable[Path] = (),
    author: str | None = None,
    attempts: str = "",
) -> Intake:
    """`choices` is the `files:` section of course.yaml; `others` are ids of problems that were not loaded.

    `ours` are the teacher's problems and reports, which are left out if they lie inside a PATH.
    With `author`, all of the PATHs are that one's work, even if they hold nothing to grade.
    With a rule for `attempts`, an author may have several submissions for one problem.
    """
    if only is not None and only not in problems:
        raise UserError(f"There is no problem '{one_line(only)}'. {suggestion(only, problems)}")
    context = Context(problems, others, only, choices or {}, store, languages, attempts)
    with ExitStack() as opened:
        # Each may be a link, and intake may meet either the link or its target.
        places = {form for path in ours for form in (path.resolve(), path.parent.resolve() / path.name)}
        layouts = _layouts(paths, context, opened, places, author)
        people, notices = group_by_author(layouts)
        owners = {handin.node.path: person.author.id for person in people for handin in person.handins}
        notices[:0] = [
            replace(notice, author_id=owners[notice.path]) if notice.author_id else notice
            for layout in layouts
            for notice in layout.notices
        ]
        submissions: list[Submission] = []
        holdings = {}
        for person in people:
            decisions = select(person, context)
            holdings[person] = decisions.holdings
            for own in filter(None, map(decisions.submissions.get, problems)):
                submissions += [replace(one, attempt=n) for n, one in enumerate(own, 1)] if own[1:] else own
            notices += decisions.notices
    if author is None:
        notices += merge_warnings(holdings, context)
    if not submissions and author is None:
        raise UserError(_nothing_to_grade(paths, notices, context))
    notices += context.choices.warnings()
    return Intake(tuple(person.author for person in people), tuple(submissions), tuple(notices))


def _layouts(
    paths: Sequence[Path], context: Context, opened: ExitStack, ours: set[Path], author: str | None
) -> list[Layout]:
    distinct = list({os.path.abspath(path): Path(path) for path in paths}.values())
    names = Counter(map(name_on_disk, distinct))
    finder, layouts = LayoutFinder(context, opened), []
    for path in distinct:
        name = name_on_disk(path)
        shown = "" if len(distinct) == 1 else name if names[name] == 1 else one_line(str(path))
        root = open_path(path, shown, opened, ours)
        if shown:
            context.choices.roots.append(root.path)
        if author is not None:
            layouts.append(of_one_author(root, author))
            continue
        if not root.is_folder:
            layouts.append(finder.of_file(root, name_on_disk(path.absolute().parent)))
            continue
        if not root.children and (root.refusal or len(distinct) == 1):
            fix = (
                "Check its permissions"
                if root.refusal
                else "Put the submissions in it as <student>/<problem>.<ext>"
            )
            raise UserError(f"{one_line(str(path))}: {root.refusal or 'it is empty'}. {fix}.")
        layouts.append(finder.of_folder(root))
        if not root.children:
            layouts[-1].notices.append(Notice(shown, "Left out: it is empty.", "ignored", code="empty"))
    return layouts


def _nothing_to_grade(paths: Sequence[Path], notices: list[Notice], context: Context) -> str:
    where = ", ".join(one_line(str(path)) for path in paths[:3]) + (", …" if len(paths) > 3 else "")
    lines = [
        f"{where}: there is nothing to grade. judge looks for files named <student>/<problem>.<ext>, "
        f"and the problems being graded are {', '.join(context.wanted)}."
    ]
    if not context.only:
        lines[0] += " If the files are all for one problem and not named after it, add --problem ID."
    reasons = sorted((one for one in notices if one.kind != "guess"), key=lambda one: one.kind != "unsettled")
    lines += [f"  {notice.path}: {notice.message}" for notice in reasons[:_NOTICES_IN_ERROR]]
    if len(reasons) > _NOTICES_IN_ERROR:
        lines.append(f"  and {len(reasons) - _NOTICES_IN_ERROR:,} more")
    return "\n".join(lines)
