import shutil
import subprocess
import sys

import pytest

from benchmarks.cluster_lab import OUTSIDE
from judge.base.errors import UserError
from judge.executors.cluster.settings import Settings, check_tls_files, scheduler_address
from tests.cluster.support import SUM, all_tests, ended, grade, joined, start_worker, write_class
from tests.support import require, without_progress


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    """Made as docs/cluster.md says."""
    folder = tmp_path_factory.mktemp("keys")
    openssl = require(shutil.which("openssl"), "openssl")
    for name in ("cluster", "stranger"):
        words = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 365 -subj /CN=judge"
        files = ["-keyout", f"{name}.key", "-out", f"{name}.pem"]
        subprocess.run([openssl, *words.split(), *files], cwd=folder, check=True, capture_output=True)
    return folder


def tls(keys, authority="cluster", own="cluster"):
    return (
        f"--tls-ca-file={keys}/{authority}.pem",
        f"--tls-cert={keys}/{own}.pem",
        f"--tls-key={keys}/{own}.key",
    )


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("localhost", "tcp://localhost:8786"),
        (" 127.0.0.1:9000\r\n", "tcp://127.0.0.1:9000"),
        ("TCP://[::1]:9000/", "tcp://[::1]:9000"),
        ("tls://head.example", "tls://head.example:8786"),
    ],
)
def test_addresses_are_spelled_out(typed, meant):
    assert scheduler_address(Settings(typed)) == meant


@pytest.mark.parametrize(
    "typed", ["192.0.2.1", "tcp://0.0.0.0:1", "head.example:1", "127.0.0.1.example", "[2001:db8::1]"]
)
def test_a_plain_address_beyond_loopback_needs_trust(typed):
    with pytest.raises(UserError, match="--trusted-network"):
        scheduler_address(Settings(typed))
    assert scheduler_address(Settings(typed, trusted_network=True)).startswith("tcp://")


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "http://localhost:8787",
        "localhost:port",
        "localhost:0",
        "inproc://a/1/1",
        "localhost@a.example",
        "a b",
    ],
)
def test_other_things_are_not_addresses(typed):
    with pytest.raises(UserError, match="not a scheduler's address"):
        scheduler_address(Settings(typed, trusted_network=True))


def test_tls_files_are_never_ignored(keys):
    assert scheduler_address(Settings("head.example", cert=keys / "cluster.pem")) == "tls://head.example:8786"
    with pytest.raises(UserError, match="would not use the TLS files"):
        scheduler_address(Settings("tcp://localhost", cert=keys / "cluster.pem"))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ((None, None, None), "needs --tls-ca-file"),
        (("cluster.pem", "cluster.pem", "absent.key"), "--tls-key .*absent.key: No such file"),
        (("cluster.key", "cluster.pem", "cluster.key"), "--tls-ca-file .* not a certificate"),
        (("cluster.pem", "cluster.pem", "stranger.key"), "its own key"),
    ],
)
def test_a_bad_tls_file_is_named(keys, files, message):
    with pytest.raises(UserError, match=message):
        check_tls_files(*(name and str(keys / name) for name in files))


def test_grading_over_tls(lab, keys, tmp_path):
    write_class(tmp_path, {"right": SUM})
    address = lab.new_address("tls", OUTSIDE)
    lab.scheduler(address, *tls(keys))
    start_worker(lab, address, "encrypted", *tls(keys), host=OUTSIDE)
    ended(grade(lab, address, tmp_path, *tls(keys)))
    assert {(test["machine"], test["verdict"]) for test in all_tests(tmp_path)} == {("encrypted", "AC")}

    configured = {
        "DASK_DISTRIBUTED__COMM__TLS__CA_FILE": keys / "cluster.pem",
        "DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT": keys / "cluster.pem",
        "DASK_DISTRIBUTED__COMM__TLS__CLIENT__KEY": keys / "cluster.key",
    }
    ended(grade(lab, address, tmp_path, env=configured))
    assert "certificate is not accepted" in ended(
        grade(lab, address, tmp_path, *tls(keys, authority="stranger")), 2
    )
    unknown = grade(lab, address, tmp_path, *tls(keys, own="stranger"), "--cluster-wait=1")
    assert "certificate authority" in ended(unknown, 2)


def test_a_trusted_network_needs_no_tls(lab, tmp_path):
    write_class(tmp_path, {"right": SUM})
    address = lab.new_address(host=OUTSIDE)
    lab.scheduler(address)
    start_worker(lab, address, "trusted", host=OUTSIDE)
    assert "is not encrypted" in ended(grade(lab, address, tmp_path), 2)
    ended(grade(lab, address, tmp_path, "--trusted-network"))
    assert {test["machine"] for test in all_tests(tmp_path)} == {"trusted"}


def test_no_scheduler_is_an_error_after_a_bounded_wait(lab, tmp_path):
    write_class(tmp_path, {"right": SUM})
    address = lab.new_address()
    output = ended(grade(lab, address, tmp_path, "--cluster-wait=1"), 2)
    assert f"no scheduler answered at {address} within 1 s" in output
    assert len(without_progress(output).splitlines()) == 1


def test_a_workers_address_is_no_scheduler(lab, address, tmp_path):
    write_class(tmp_path, {"right": SUM})
    mistaken = lab.new_address()
    joined(start_worker(lab, address, "mistaken", f"--worker-port={mistaken.rpartition(':')[2]}"))
    assert "no scheduler answered" in ended(grade(lab, mistaken, tmp_path, "--cluster-wait=1"), 2)


def test_a_bug_is_not_taken_for_a_lost_connection(lab, address):
    script = f"""if True:
        import asyncio, threading
        from judge.executors.cluster.connection import Connection
        from judge.executors.cluster.settings import Settings
        async def send_what_cannot_be_sent():
            await (connection := Connection(Settings("{address}"))).open()
            await connection.run("{lab.new_address()}", len, threading.Lock())
        asyncio.run(send_what_cannot_be_sent())
    """
    process = lab.start([sys.executable, "-c", script])
    assert process.finish() == 1
    assert "TypeError: cannot pickle" in process.output
    assert "ConnectionLost" not in process.output


def test_without_the_extra_only_the_cluster_is_refused(tmp_path):
    write_class(tmp_path, {"right": SUM})
    script = """if True:
        import sys
        from judge.cli import main
        sys.modules["distributed"] = sys.modules["dask"] = None
        assert main(["grade", "class"]) == 0
        assert not [name for name in sys.modules if name.startswith("judge.executors.cluster")]
        assert main(["grade", "class", "--cluster", "localhost"]) == 2
        assert main(["grade", "class", "--trusted-network"]) == 2
    """
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "pip install '.[cluster]'" in done.stderr
    assert "--trusted-network works only with --cluster" in done.stderr
