"""The files that TLS needs: whom to trust, and a certificate of our own."""

import ssl
from pathlib import Path
from typing import NoReturn

from referee.transports.base import NetworkError


class UnusableFile(NetworkError):
    def __init__(self, key: str, cause: str) -> None:
        super().__init__(cause)
        self.key = key
        """The configuration key that names the file."""


def tls_context(
    ca_file: Path | None, cert_file: Path | None, key_file: Path | None
) -> ssl.SSLContext:
    context = _trusting("ca_file", ca_file)
    if cert_file is None:
        return context
    _trusting("cert_file", cert_file)  # `load_cert_chain` does not say which file is at fault.
    key, path = ("key_file", key_file) if key_file else ("cert_file", cert_file)

    def ask_for_passphrase() -> NoReturn:
        raise UnusableFile(key, f"The key in {path} has a passphrase: save it without one.")

    try:
        context.load_cert_chain(cert_file, key_file, ask_for_passphrase)
    except ssl.SSLError:
        cause = f"{path} does not hold the certificate's private key: name that in key_file."
        raise UnusableFile(key, cause) from None
    except OSError as error:
        raise UnusableFile(key, f"{path} cannot be read: {error.strerror}.") from None
    return context


def _trusting(key: str, path: Path | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=path)
    except ssl.SSLError:
        raise UnusableFile(key, f"{path} holds no PEM certificate.") from None
    except OSError as error:
        raise UnusableFile(key, f"{path} cannot be read: {error.strerror}.") from None
