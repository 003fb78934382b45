"""A program that starts a server, says when it listens, and ends with it.

In the sandbox a server has a loopback of its own, so this also joins a socket file to its port.
It runs as a script, with the standard library only.
"""

import asyncio
import contextlib
import functools
import sys
from asyncio import StreamReader, StreamWriter

LOOPBACK = "127.0.0.1"


async def _copy(reader: StreamReader, writer: StreamWriter) -> None:
    with contextlib.suppress(OSError), contextlib.closing(writer):
        while chunk := await reader.read(1 << 16):
            writer.write(chunk)
            await writer.drain()


async def _relay(port: int, reader: StreamReader, writer: StreamWriter) -> None:
    with contextlib.suppress(OSError), contextlib.closing(writer):
        from_server, to_server = await asyncio.open_connection(LOOPBACK, port)
        await asyncio.gather(_copy(reader, to_server), _copy(from_server, writer))


async def _is_listening(port: int) -> bool:
    try:
        (await asyncio.open_connection(LOOPBACK, port))[1].close()
    except OSError:
        return False
    return True


async def main(socket: str, port: str, *command: str) -> int:
    server = await asyncio.create_subprocess_exec(*command, stdout=sys.stderr)
    while server.returncode is None and not await _is_listening(int(port)):
        await asyncio.sleep(0.05)
    if server.returncode is None:
        if socket:
            await asyncio.start_unix_server(functools.partial(_relay, int(port)), socket)
        print("listening", flush=True)
    return await server.wait()


if __name__ == "__main__":
    sys.exit(asyncio.run(main(*sys.argv[1:])))
