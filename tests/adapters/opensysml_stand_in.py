"""A stand-in for `sysml-grpc`, on the `opensysml` client's own stubs. It knows no SysML.

A model's first file is a JSON script: for each method, the responses to give in turn. In place of a
response, a word asks for a fault. Each call is logged, so that a test can see what arrived.
"""

import argparse
import json
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
from google.protobuf import json_format
from opensysml.proto import sysml_pb2, sysml_pb2_grpc

METHODS = sysml_pb2.DESCRIPTOR.services_by_name["SysMLService"].methods_by_name
SERVED = ("GetServerInfo", "ParseFile", "ParseSources", "GetSymbol", "Evaluate", "ExecuteState")


class StandIn(sysml_pb2_grpc.SysMLServiceServicer):
    def __init__(self, capabilities, drops_parser_warnings):
        self.drops_parser_warnings = drops_parser_warnings
        self.info = {"version": "v9.9.9", "capabilities": capabilities}
        for name in SERVED:
            setattr(self, name, lambda request, call, name=name: self.answer(name, request, call))

    def answer(self, name, request, call):
        response = getattr(sysml_pb2, METHODS[name].output_type.name)()
        if name == "GetServerInfo":
            if self.info["capabilities"] is None:
                call.abort(grpc.StatusCode.UNIMPLEMENTED, "unknown method")
            return json_format.ParseDict(self.info, response)
        if name == "ParseFile" and request.content:
            if "part filter" in request.content and not self.drops_parser_warnings:
                response.diagnostics.add(severity="error", message='"filter" is a reserved keyword')
            return response
        default = None
        if name.startswith("Parse"):
            paths = [Path(each.file_path) for each in getattr(request, "documents", [request])]
            text = paths[0].read_text("utf-8").replace("$DIR", paths[0].parent.as_posix())
            self.script = json.loads(text)
            roots = {"root": {}} if name == "ParseFile" else {"roots": [{} for _ in paths]}
            default = {"modelHash": "h", **roots}
        with Path(os.environ["CALL_LOG"]).open("a", encoding="utf-8") as log:
            print(json.dumps([name, json_format.MessageToDict(request)]), file=log)
        scripted = self.script[name].pop(0) if name in self.script else default
        match scripted:
            case "die":
                os.write(2, b"fatal error: stack overflow\n")
                os._exit(2)
            case "hang":
                threading.Event().wait()
            case "flood":
                scripted = {"error": "x" * 17 * 2**20}
            case [status, details]:
                call.abort(grpc.StatusCode[status], details)
        return json_format.ParseDict(scripted, response)


def main(capabilities, *, early=False):
    flags = argparse.ArgumentParser(allow_abbrev=False, add_help=False)
    flags.add_argument("-port")
    flags.add_argument("-health-port")
    if not early:
        flags.add_argument("-report-address", action="store_true")
        flags.add_argument("-exit-with-parent", action="store_true")
    chosen = flags.parse_args()
    server = grpc.server(ThreadPoolExecutor(2))
    sysml_pb2_grpc.add_SysMLServiceServicer_to_server(StandIn(capabilities, early), server)
    port = server.add_insecure_port(f"127.0.0.1:{chosen.port}")
    server.start()
    if not early:
        print(f"127.0.0.1:{port}", flush=True)
    sys.stdin.read()
