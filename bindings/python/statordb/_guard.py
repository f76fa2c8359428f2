"""While a mock is on, stops whatever is bound for AWS and has not been mocked by anything else.

botocore, aiobotocore    just before the send, so after moto's and Stubber's turn
any other HTTP library   when it looks up an AWS host, as for a presigned URL, asks a proxy for one,
                         or begins TLS with one, by whatever way it got there
the metadata service     botocore takes it to be absent
a subprocess             its SDK is given an endpoint at which nothing can listen
"""

from __future__ import annotations

import functools
import importlib.util
import os
import re
import socket
import ssl
import subprocess
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from botocore.utils import IMDSFetcher

from statordb import _scopes
from statordb._patching import patch

if TYPE_CHECKING:
    from collections.abc import Mapping

_AWS_HOST = re.compile(
    r"\.(amazonaws\.(com|com\.cn|eu)|amazonwebservices\.com\.cn|(api|on)\.aws)\.?$", re.IGNORECASE
)
# In HTTP, and in SOCKS 5, where the name lies between its length and the port.
_ASKS_PROXY = re.compile(
    rb"(?:CONNECT |[A-Z]{3,7} https?://)([\w.-]+)|\x05\x01\x00\x03.([\w.-]+)..\Z", re.DOTALL
)
# An SDK quotes the URL when it fails to connect.
_DEAD_END = "http://127.0.0.1:0/under-mock_dynamodb-a-subprocess-needs-AWS_ENDPOINT_URL"
_FOR_DYNAMODB = ("AWS_ENDPOINT_URL_DYNAMODB", "AWS_ENDPOINT_URL_DYNAMODB_STREAMS")

_passed_hosts: set[str | None] = set()  # Those of the botocore requests that were let through.


def install() -> None:
    patch(socket, "getaddrinfo", _getaddrinfo)
    for kind in socket.SocketType.__subclasses__():  # A suite may have replaced socket.socket.
        if kind.__module__ == "socket":
            patch(kind, "send", _send)
            patch(kind, "sendall", _send)
    patch(ssl.SSLSocket, "send", _send)
    patch(ssl.SSLObject, "write", _send)
    patch(ssl.SSLContext, "wrap_socket", _begin_tls)
    patch(ssl.SSLContext, "wrap_bio", _begin_tls)
    patch(IMDSFetcher, "_assert_enabled", _assert_metadata_enabled)
    patch(subprocess.Popen, "__init__", _start_subprocess)
    _install_in_uvloop()


@functools.cache
def _install_in_uvloop() -> None:
    """It looks hosts up in C."""
    if importlib.util.find_spec("uvloop"):
        loop = importlib.import_module("uvloop").Loop
        patch(loop, "getaddrinfo", _look_up_in_loop)
        patch(loop, "create_connection", _connect_in_loop)


def after_start_or_stop() -> None:
    _passed_hosts.clear()
    _set_inherited_environment()


def check_request(endpoint: Any, request: Any) -> None:
    """Raises if a botocore request must not be sent."""
    scope = _scopes.current()
    if scope is None:
        return
    service, is_users_endpoint = getattr(endpoint, "_statordb_client", ("", False))
    host = urlsplit(request.url).hostname
    sender = getattr(endpoint.http_session.send, "__module__", None) or ""
    if (
        is_users_endpoint
        or host in ("127.0.0.1", "localhost", "::1")
        or not sender.startswith(("botocore.", "aiobotocore."))  # It has been mocked.
        or service in scope.allowed
        or _is_allowed_url(scope, request.url)
    ):
        _passed_hosts.add(host)
        return
    raise _refusal(f"{request.method} {request.url.partition('?')[0]}", service)


def _is_allowed_url(scope: _scopes.Scope, url: str) -> bool:
    return any("://" in pattern and re.match(pattern, url) for pattern in scope.allowed)


def _refusal(what: str, service: str) -> RuntimeError:
    return RuntimeError(
        f"mock_dynamodb stopped {what}, which would have reached AWS: it mocks only DynamoDB. "
        "Mock the rest too, as with moto's @mock_aws beside @mock_dynamodb, or give the client an "
        f"endpoint_url, or let it through with mock_dynamodb(allow=[{service!r}])"
    )


def _getaddrinfo(original: Any, host: Any, *args: Any, **kwargs: Any) -> Any:
    _check_host(host)
    return original(host, *args, **kwargs)


def _look_up_in_loop(original: Any, loop: Any, host: Any, *args: Any, **kwargs: Any) -> Any:
    _check_host(host)
    return original(loop, host, *args, **kwargs)


def _connect_in_loop(
    original: Any, loop: Any, protocol_factory: Any, host: Any = None, *args: Any, **kwargs: Any
) -> Any:
    _check_host(host)
    return original(loop, protocol_factory, host, *args, **kwargs)


def _begin_tls(original: Any, *args: Any, **kwargs: Any) -> Any:
    _check_host(kwargs.get("server_hostname"))
    return original(*args, **kwargs)


def _send(original: Any, connection: Any, data: Any, *args: Any, **kwargs: Any) -> Any:
    if _scopes.latest() and (asked := _ASKS_PROXY.match(data)):
        _check_host(asked[1] or asked[2])
    return original(connection, data, *args, **kwargs)


def _check_host(host: str | bytes | None) -> None:
    name = host.decode() if isinstance(host, bytes) else host
    if _scopes.latest() and name and _AWS_HOST.search(name) and name not in _passed_hosts:
        scope = _scopes.current()
        if scope and not (
            scope.allowed & {name, *name.split(".")} or _is_allowed_url(scope, f"https://{name}/")
        ):
            raise _refusal(f"a connection to {name}", name)


def _assert_metadata_enabled(original: Any, fetcher: Any) -> None:
    scope = _scopes.current()
    if scope and not scope.allowed:  # A service that is allowed may need the machine's role.
        raise fetcher._RETRIES_EXCEEDED_ERROR_CLS()
    original(fetcher)


def _start_subprocess(original: Any, *args: Any, **kwargs: Any) -> None:
    if _scopes.latest():
        _set_inherited_environment()  # The test may have changed os.environ since the mock began.
        if kwargs.get("env") is not None:
            given = {os.fsdecode(name): value for name, value in kwargs["env"].items()}
            kwargs["env"] = given | _dead_ends(given)
    original(*args, **kwargs)


def _set_inherited_environment() -> None:
    """It does not change `os.environ`, which is what botocore reads in this process."""
    dead_ends = _dead_ends(os.environ)
    for name in ("AWS_ENDPOINT_URL", *_FOR_DYNAMODB):
        if name in dead_ends:
            os.putenv(name, _DEAD_END)
        elif name not in os.environ:
            os.unsetenv(name)


def _dead_ends(environment: Mapping[str, str]) -> dict[str, str]:
    scope = _scopes.latest()
    if scope is None or "AWS_ENDPOINT_URL" in environment:
        return {}
    names = _FOR_DYNAMODB if scope.allowed else ("AWS_ENDPOINT_URL",)
    return {name: _DEAD_END for name in names if name not in environment}
