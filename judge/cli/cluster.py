"""What `judge grade` and `judge doctor` do for --cluster. Without it, nothing here imports Dask."""

import argparse
import importlib.util
import math
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from judge.base.errors import UserError
from judge.base.progress import step
from judge.base.text import one_line
from judge.cli.importing import quick_imports
from judge.cli.table import print_table
from judge.grading import Engine

if TYPE_CHECKING:
    from judge.executors.cluster.executor import ClusterExecutor

_DEFAULT_WAIT_S = 60


def _seconds(text: str) -> float:
    try:
        if 0 < (seconds := float(text.removesuffix("s"))) < math.inf:
            return seconds
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"'{text}' is not a number of seconds above 0")


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("many machines").add_argument
    add(
        "--cluster",
        metavar="ADDRESS",
        help="use the workers of this Dask scheduler: "
        "tls://HOST:PORT or tcp://HOST:PORT (the default port is 8786)",
    )
    add(
        "--tls-ca-file",
        type=Path,
        metavar="FILE",
        help="the certificate of the authority that signed the cluster's certificates; all three TLS files "
        "are in PEM format (default: distributed.comm.tls in Dask's configuration)",
    )
    add("--tls-cert", type=Path, metavar="FILE", help="this machine's certificate")
    add("--tls-key", type=Path, metavar="FILE", help="the private key of this machine's certificate")
    add(
        "--trusted-network",
        action="store_true",
        help="allow unencrypted tcp:// connections to other machines; "
        "anyone on the network can then run code on them and read the tests",
    )
    add(
        "--cluster-wait",
        type=_seconds,
        metavar="SECONDS",
        help=f"give up after this long with no scheduler or no usable worker (default: {_DEFAULT_WAIT_S})",
    )


def _say(message: str) -> None:
    print(one_line(message), file=sys.stderr, flush=True)


def attach(
    args: argparse.Namespace, engine: Engine, private: Iterable[Path] = ()
) -> "ClusterExecutor | None":
    """With --cluster, connect and send the engine's jobs there. The engine closes the connection."""
    if args.cluster is None:
        for name in ("tls_ca_file", "tls_cert", "tls_key", "trusted_network", "cluster_wait"):
            if getattr(args, name):
                raise UserError(f"--{name.replace('_', '-')} works only with --cluster ADDRESS.")
        return None
    if importlib.util.find_spec("distributed") is None:
        raise UserError(
            "--cluster needs Dask, which is not installed. In judge's folder, with its environment active, "
            "run: pip install '.[cluster]'"
        )
    with quick_imports():
        from judge.executors.cluster.executor import ClusterExecutor
        from judge.executors.cluster.settings import Settings

    wait_s = args.cluster_wait or _DEFAULT_WAIT_S
    settings = Settings(
        args.cluster, wait_s, args.trusted_network, args.tls_ca_file, args.tls_cert, args.tls_key
    )
    with step("Connecting to the cluster"):
        engine.executor = executor = ClusterExecutor(
            engine.machine, settings, (args.problems, *private), _say
        )
    return executor


def show_workers(executor: "ClusterExecutor") -> int:
    """Prints what `judge doctor` found, and returns its exit status."""
    with step("Trying the workers"):
        checks = executor.check_workers()
    fastest = min((check.seconds for check in checks if check.seconds), default=1)
    rows = [["worker", "state", "machine", "runs at once", "sandbox", "time", "CPU"]]
    faults = []
    for check in checks:
        if machine := check.machine:
            time = f"{check.seconds / fastest:.2f}" if check.seconds else "-"
            state = f"not for {', '.join(check.faults)}" if check.faults else "ok"
            rows.append(
                [check.worker, state, machine.name, str(check.slots), machine.sandbox, time, machine.cpu]
            )
        else:
            rows.append([check.worker, "left out", *"-----"])
        faults += [f"{check.worker}: {fault}" for fault in (check.left_out, *check.faults.values()) if fault]
    print_table(rows, right=(3, 5))
    for line in filter(None, (*faults, executor.unlike_cpus())):
        print(one_line(line))
    return int(bool(faults))
