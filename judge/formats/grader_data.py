"""A grader's data files, which programs open at run time."""

from collections.abc import Mapping

from judge.languages import Languages
from judge.languages.definition import Language
from judge.languages.sources import is_source
from judge.model.job import File, Program


def is_data(language: Language, name: str) -> bool:
    return not is_source(language, name) and not name.lower().endswith(tuple(language.companions))


def working_files(graders: Mapping[str, Program], languages: Languages) -> dict[str, tuple[File, ...]]:
    """Code is left out: it is built in, and a copy for each test would only cost time."""
    return {
        language: tuple(file for file in grader.files if is_data(languages[language], file.name))
        for language, grader in graders.items()
    }
