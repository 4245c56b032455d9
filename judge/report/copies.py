"""A similar pair as its page shows it: both programs, with the matching passages numbered and linked."""

from dataclasses import dataclass

from judge.model.results import ComparedProgram, SimilarPair, SourceFile
from judge.report.scoreboard import Scoreboard


@dataclass(frozen=True)
class Side:
    program: ComparedProgram
    files: tuple[SourceFile, ...]


def sides(board: Scoreboard, pair: SimilarPair) -> list[Side]:
    def files(program: ComparedProgram) -> tuple[SourceFile, ...]:
        cell = board.cells.get((program.author_id, pair.problem))
        own = (each.files for each in (cell.submissions if cell else ()) if each.attempt == program.attempt)
        return next(own, program.files)

    return [Side(program, files(program)) for program in pair.programs]
