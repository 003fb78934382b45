"""A program that starts `sysml-grpc` and relays calls to it, one JSON object a line.

Only a process in the server's own network namespace can reach it. The calls go through the
`opensysml` client's stubs, which have no way to fetch a server, and come back as they were sent.
"""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from typing import IO, Any, NoReturn

import grpc
from google.protobuf import json_format  # type: ignore[import-untyped]
from opensysml.connection import open_channel
from opensysml.proto import sysml_pb2, sysml_pb2_grpc

_LOOPBACK = "127.0.0.1"
_UNKNOWN_FLAG = 2


def _launch(binary: str, *flags: str) -> "tuple[subprocess.Popen[bytes], IO[bytes]]":
    server = subprocess.Popen([binary, *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert server.stdout
    return server, server.stdout


def _start(binary: str) -> "tuple[subprocess.Popen[bytes], int]":
    flags = ("-port", "0", "-health-port", "0", "-report-address", "-exit-with-parent")
    server, stdout = _launch(binary, *flags)
    address = stdout.readline()
    if not address and server.wait() != _UNKNOWN_FLAG:
        _end_with(server)
    if address:
        port = int(address.rpartition(b":")[2])
    else:
        # An early release cannot report a port, so it is given two that are free.
        with socket.create_server((_LOOPBACK, 0)) as a, socket.create_server((_LOOPBACK, 0)) as b:
            port, health = a.getsockname()[1], b.getsockname()[1]
        server, stdout = _launch(binary, "-port", str(port), "-health-port", str(health))
    streams = (stdout, sys.stderr.buffer)
    threading.Thread(target=shutil.copyfileobj, args=streams, daemon=True).start()
    threading.Thread(target=_end_with, args=(server,), daemon=True).start()
    while True:
        with socket.socket() as probe:
            if probe.connect_ex((_LOOPBACK, port)) == 0:
                return server, port
        time.sleep(0.01)


def _end_with(server: "subprocess.Popen[bytes]") -> NoReturn:
    """Exit when the server does, so that the adapter sees its crash."""
    code = server.wait()
    os._exit(128 - code if code < 0 else code)


def _call(stub: Any, server: "subprocess.Popen[bytes]", call: dict[str, Any]) -> dict[str, Any]:
    method = sysml_pb2.DESCRIPTOR.services_by_name["SysMLService"].methods_by_name[call["method"]]
    request = json_format.ParseDict(call["request"], getattr(sysml_pb2, method.input_type.name)())
    try:
        return {"response": json_format.MessageToDict(getattr(stub, method.name)(request))}
    except grpc.RpcError as error:
        if error.code() is grpc.StatusCode.UNAVAILABLE:
            # A dying server drops its connections a moment before it can be seen to be dead.
            with contextlib.suppress(subprocess.TimeoutExpired):
                server.wait(2)
                _end_with(server)
        return {"status": error.code().name, "details": error.details() or ""}


def main(binary: str) -> None:
    try:
        server, port = _start(binary)
    except OSError as error:
        sys.exit(f"cannot start it: {error.strerror}")
    except ValueError:
        sys.exit("it did not report an address")
    stub = sysml_pb2_grpc.SysMLServiceStub(open_channel(f"{_LOOPBACK}:{port}"))
    for line in sys.stdin.buffer:
        print(json.dumps(_call(stub, server, json.loads(line))), flush=True)
    server.kill()


if __name__ == "__main__":
    main(sys.argv[1])
