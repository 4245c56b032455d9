"""The files that grading/rereading/ may add to a submission, or take from it, if it fails to build."""

from judge.base.encoding import normalise
from judge.intake.context import Context
from judge.intake.programs import Source
from judge.intake.uploads import UNNUMBERED
from judge.model.job import Program
from judge.model.submission import OwnFile


def _could_serve(source: Source, entry: Source, problem: str) -> bool:
    upload = source.upload
    if upload.choice and upload.problem != problem:
        return False
    is_companion = upload.extension in map(str.lower, entry.syntax.companions)
    is_c_or_cpp = {source.language, entry.language} == {"c", "cpp"}
    is_later = upload.handin.attempt > entry.upload.handin.attempt
    is_elsewhere = upload.folder_number not in (entry.upload.folder_number, UNNUMBERED)
    is_alike = source.language == entry.language or is_companion or is_c_or_cpp
    return is_alike and not is_later and not is_elsewhere


def own_files(
    program: Program, members: dict[str, Source], problem: str, sources: list[Source], context: Context
) -> tuple[OwnFile, ...]:
    """`members` are the program's sources by the names under which they are built."""
    entry = members[program.entry]
    built_as = {source: name for name, source in members.items()}
    usable = [source for source in sources if source in built_as or _could_serve(source, entry, problem)]
    return tuple(
        OwnFile(
            source.upload.path,
            "/".join((*source.place, (source.stem or f"part{index}") + source.upload.extension)),
            context.store.put(normalise(source.upload.data)),
            built_as.get(source, ""),
            chosen=bool(source.upload.choice and source.upload.choice.is_own),
            for_other_problem=source.upload.problem != problem and source.upload.basis != "none",
        )
        for index, source in enumerate(usable if len(usable) > 1 else ())
    )
