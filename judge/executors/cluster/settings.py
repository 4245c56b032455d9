"""Where the scheduler is, and whether it is safe to talk to."""

import ipaddress
import ssl
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from judge.base.errors import UserError

_DEFAULT_PORT = 8786


@dataclass(frozen=True)
class Settings:
    address: str
    wait_s: float = 60  # for the scheduler, or for a first usable worker
    trusted_network: bool = False
    ca_file: Path | None = None  # these three default to Dask's own configuration
    cert: Path | None = None
    key: Path | None = None

    @property
    def silence_s(self) -> float:
        """After this long without a heartbeat, a worker's tests go to the others."""
        return max(3, self.wait_s / 3)

    @property
    def stall_s(self) -> float:
        """A worker that has a heartbeat but takes this long over one request is left out."""
        return 5 * max(3, self.wait_s)

    def allows(self, address: str) -> bool:
        return self.trusted_network or address.startswith("tls://") or _is_loopback(address)


def _is_loopback(address: str) -> bool:
    """Names are not looked up: what a name resolves to can change between the check and the use."""
    host = urlsplit(address).hostname or ""
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _spell_out(text: str, default_scheme: str) -> str:
    try:
        parts = urlsplit(text if "://" in text else f"{default_scheme}://{text}")
        host, port = parts.hostname or "", parts.port
        is_plain = parts.path in ("", "/") and not (parts.query or parts.fragment or parts.username)
        if parts.scheme not in ("tcp", "tls") or host.split() != [host] or port == 0 or not is_plain:
            raise ValueError
    except ValueError:
        raise UserError(
            f"--cluster: '{text}' is not a scheduler's address. Write it as tls://HOST:PORT or tcp://HOST:PORT."
        ) from None
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}:{port or _DEFAULT_PORT}"


def scheduler_address(settings: Settings) -> str:
    """The address in full. Raises UserError unless it is encrypted, on this machine, or trusted."""
    has_tls_files = any((settings.ca_file, settings.cert, settings.key))
    address = _spell_out(settings.address.strip(), "tls" if has_tls_files else "tcp")
    if has_tls_files and not address.startswith("tls://"):
        raise UserError(f"--cluster: {address} would not use the TLS files. Begin the address with tls://.")
    if not settings.allows(address):
        raise UserError(
            f"--cluster: {address} is not encrypted. Whoever can reach it can run code on all the machines "
            "and read the hidden tests. Use tls:// with --tls-ca-file, --tls-cert and --tls-key, "
            "or add --trusted-network if nobody else is on this network."
        )
    return address


def check_tls_files(ca_file: str | None, cert: str | None, key: str | None) -> None:
    """OpenSSL's own errors do not say which file is at fault."""
    if not ca_file or not cert:
        raise UserError("a tls:// address needs --tls-ca-file, --tls-cert and --tls-key.")
    if any(
        "\n" in text for text in (ca_file, cert, key or "")
    ):  # Dask's configuration may hold the PEM itself
        return
    for option, path in (("--tls-ca-file", ca_file), ("--tls-cert", cert), ("--tls-key", key or cert)):
        try:
            Path(path).read_bytes()
        except OSError as error:
            raise UserError(f"{option} {path}: {error.strerror}.") from None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        context.load_verify_locations(ca_file)
    except ssl.SSLError:
        raise UserError(f"--tls-ca-file {ca_file}: this is not a certificate in PEM format.") from None
    try:
        context.load_cert_chain(cert, key, password="")
    except ssl.SSLError:
        raise UserError(
            f"--tls-cert {cert} and --tls-key {key or '(not given)'} must be a certificate and its own key, "
            "in PEM format and without a password."
        ) from None
