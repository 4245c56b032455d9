"""A report's folder: finding it, reading it, and writing it whole or not at all."""

import contextlib
import hashlib
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from judge import __version__
from judge.base.clutter import is_system_file
from judge.base.codec import key_of, to_json
from judge.base.errors import UserError
from judge.base.progress import step
from judge.model.results import Results
from judge.report import staging, stored
from judge.report.page_names import FOLDERS

RESULTS = "results.json"


def _is_content(name: str) -> bool:
    """False for what an empty folder may hold."""
    return not is_system_file(name) and name not in (".gitkeep", ".gitignore", "lost+found")


def check_destination(out: Path) -> None:
    """Refuses a place where `write` would fail, or would mix a report with something else."""
    existing = next(path for path in (out, *out.absolute().parents) if os.path.lexists(path))
    if not existing.is_dir():
        raise UserError(f"{existing}: is not a folder, so it cannot hold the report. Choose another --out.")
    if not os.access(existing, os.W_OK | os.X_OK):
        raise UserError(f"{existing}: you may not write to this folder. Choose another --out.")
    if existing != out:
        return
    names = set(os.listdir(out))  # one look, since another writer may be filling the folder
    for name in names & {staging.HIDDEN_FOLDER, "history", *FOLDERS}:
        if (out / name).is_dir() and not os.access(out / name, os.R_OK | os.W_OK | os.X_OK):
            raise UserError(
                f"{out / name}: you may not write to this folder. "
                "Change its permissions, or choose another --out."
            )
    is_report = staging.HIDDEN_FOLDER in names
    try:
        if (out / RESULTS).is_file():
            (stored.check_format if is_report else stored.read)(out / RESULTS)
            is_report = True
    except stored.NewerFormat:
        raise
    except UserError:
        pass
    if not is_report and (others := sorted(filter(_is_content, names))):
        raise UserError(
            f"{out}: is not a report, and already holds {others[0]}. "
            "Give --out a new or empty folder, or an earlier report."
        )


@step("Reading the report")
def load(out: Path) -> Results:
    if out.is_dir():
        staging.recover(out)
    if (out / RESULTS).is_file():
        return stored.read(out / RESULTS)
    if out.is_file():
        raise UserError(f"{out}: is a file. Name the report's folder, the one that holds {RESULTS}.")
    if not out.is_dir():
        raise UserError(f"{out}: no such folder. Name a folder that `judge grade` wrote.")
    inside = next(out.glob(f"*/{RESULTS}"), None)
    fix = f"Did you mean {inside.parent}?" if inside else "Name a folder that `judge grade` wrote."
    raise UserError(f"{out}: is not a report, since it has no {RESULTS}. {fix}")


def previous(out: Path) -> Results | None:
    """The results that `write` would replace, if there are any and they can be read."""
    with contextlib.suppress(UserError):
        return load(out)
    return None


def newest(parent: Path) -> Path:
    """The report under `parent` that was written last."""
    for work in parent.glob(f"*/{staging.HIDDEN_FOLDER}"):
        staging.recover(work.parent)
    found = [path for path in (parent / RESULTS, *parent.glob(f"*/{RESULTS}")) if path.is_file()]
    if not found:
        raise UserError(f"{parent}: holds no report. Run `judge grade` first, or name a report's folder.")

    def written(path: Path) -> int:
        # A grading that changed nothing touches only the hidden folder.
        return max(
            (staging.stamp(each) or (0, 0))[1] for each in (path, path.with_name(staging.HIDDEN_FOLDER))
        )

    return max(found, key=written).parent


def places(out: Path) -> list[Path]:
    """`out`, and the reports beside it or under reports/; or their folder, if it holds nothing else."""
    found = [out]
    for parent in (out.parent, Path("reports")):
        with contextlib.suppress(OSError):
            entries = [path for path in parent.iterdir() if _is_content(path.name)]
            reports = [path for path in entries if os.path.isdir(path / staging.HIDDEN_FOLDER)]
            found += [parent] if reports == entries else reports
    return found


def write(results: Results, out: Path, extra: Mapping[str, bytes], *, force: bool = False) -> None:
    """Replaces the report in `out`. One that already shows these results stays, unless `force`."""
    digests = {name: hashlib.sha256(data).hexdigest() for name, data in extra.items()}
    try:
        to_json(results)
    except UnicodeEncodeError:
        results = stored.encodable(results)
    fingerprint = key_of(replace(results, created=""), digests, _renderer_version())
    check_destination(out)
    with staging.locked(out):
        old = staging.read_manifest(out)
        if not force and old.fingerprint == fingerprint and _intact(out, old):
            os.utime(out / staging.HIDDEN_FOLDER)
            return
        from judge.report.pages import Renderer  # loads Jinja and Pygments, so only now

        with step("Writing the report"), staging.StagedReport(out) as stage:
            stage.add(RESULTS, stored.encode(results), durable=True)
            for name, data in extra.items():
                stage.add(name, data)
            for name in FOLDERS:
                stage.add_folder(name)
            for name, page in Renderer(results).pages(downloads=(*extra, RESULTS)):
                stage.add(name, page.encode())
            _keep_earlier(stage, old, results, digests)
            stage.commit(fingerprint, results.created, digests)


def _renderer_version() -> list[object]:
    """Changes with the code and the templates, even between releases."""
    here = Path(__file__).parent
    return [__version__, *map(staging.stamp, sorted([*here.glob("*.py"), *here.glob("templates/*")]))]


def _intact(out: Path, manifest: staging.Manifest) -> bool:
    return all(staging.stamp(out / name) == stamp for name, stamp in manifest.files.items())


def _keep_earlier(
    stage: staging.StagedReport, old: staging.Manifest, new: Results, digests: Mapping[str, str]
) -> None:
    """Results that differ, or are damaged, go to history/. So does a sheet that someone edited."""
    out = stage.out
    present = [name for name in (RESULTS, *digests) if (out / name).is_file()]
    earlier = previous(out)
    differs = RESULTS in present and (
        earlier is None or replace(earlier, created=new.created, changes=new.changes) != new
    )
    created = earlier.created if earlier else old.created
    edited = any(
        hashlib.sha256((out / name).read_bytes()).hexdigest() not in (old.digests.get(name), digests[name])
        for name in present
        if name in digests
    )
    if differs or edited:
        date = re.match(r"(\d{4}-\d\d-\d\d)[T ](\d\d):(\d\d):(\d\d)", created)
        stage.keep("{}_{}{}{}".format(*date.groups()) if date else "undated", present)
