import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.support import require, run_judge

pytest_plugins = ["tests.scheduling"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],  # it would fail on a busy machine
)
settings.load_profile("seeded")

# A background job starts with Ctrl-C ignored, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def cache_dir(tmp_path_factory):
    """One cache for each worker, never the user's own. Judges that share a cache wait for each other."""
    path = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUDGE_CACHE_DIR", str(path))
        yield path


@pytest.fixture(scope="session")
def store(cache_dir):
    from judge.store import Store

    return Store(cache_dir)


@pytest.fixture(scope="session")
def languages():
    from judge.languages import Languages

    return Languages.load()


@pytest.fixture(scope="session")
def engine(store, languages):
    from judge.grading import Engine
    from judge.tasks import Machine

    with Engine(Machine(store, languages)) as opened:
        yield opened


@pytest.fixture
def judge(tmp_path):
    """Runs the real command in the test's own folder."""
    return lambda *words, **options: run_judge(*words, **{"cwd": tmp_path, **options})


@pytest.fixture(scope="session")
def working_modes(tmp_path_factory):
    from judge.sandbox import Sandbox, SandboxUnavailable

    modes = set()
    for mode in ("namespaces", "landlock"):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("JUDGE_SANDBOX", mode)
            try:
                modes.add(Sandbox.detect(tmp_path_factory.mktemp("scratch")).mode)
            except SandboxUnavailable:
                continue
    return modes


@pytest.fixture(scope="module", params=["namespaces", "landlock"])
def mode(request, working_modes):
    require(request.param in working_modes, f"the {request.param} sandbox")
    return request.param
