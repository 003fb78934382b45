"""A provider on loopback, whose model follows a script. It speaks OpenAI's API and Anthropic's."""

import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def look_then_answer(request):
    """It inspects the element that the question names, if it can, and answers from that alone.

    A script returns the reply's text, a tool's name and arguments, or a status.
    """
    said = json.dumps(request["messages"])
    tools = [tool.get("function", tool)["name"] for tool in request.get("tools", ())]
    if "Now give the answer" in said:
        numbers = re.findall(r"  value: ([\d.]+)", said)
        return json.dumps(
            {"names": re.findall(r"member: ([\w:]+)", said), "value": float([*numbers, 0][0])}
        )
    if not tools or re.search('"tool_result"|"role": "tool"', said):
        return "I have looked."
    name = re.search(r"\w+(::\w+)+", said)
    return (
        ("inspect", {"name": name[0]})
        if name and "inspect" in tools
        else ("search", {"text": "part"})
    )


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.headers.append(dict(self.headers))
        reply = self.server.script(request)
        if isinstance(reply, int):
            key = self.headers.get("Authorization") or self.headers.get("X-Api-Key")
            status, body = reply, {"error": {"message": f"refused for {key}"}}
        else:
            form = chat_completion if "chat/completions" in self.path else message
            status, body = (
                200,
                reply if isinstance(reply, dict) else form(reply, self.server.snapshot),
            )
        content = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


def chat_completion(reply, model):
    said = {"content": reply}
    if isinstance(reply, tuple):
        function = {"name": reply[0], "arguments": json.dumps(reply[1])}
        said = {"tool_calls": [{"id": "call", "type": "function", "function": function}]}
    return {
        "id": "reply",
        "object": "chat.completion",
        "created": 1,
        "model": model,
        "choices": [
            {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **said}}
        ],
        "usage": {"prompt_tokens": 90, "completion_tokens": 10, "total_tokens": 100},
    }


def message(reply, model):
    said = {"type": "text", "text": reply}
    if isinstance(reply, tuple):
        said = {"type": "tool_use", "id": "call", "name": reply[0], "input": reply[1]}
    return {
        "id": "reply",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": [said],
        "stop_reason": "end_turn",
        "usage": {"input_tokens": 90, "output_tokens": 10},
    }


class ScriptedProvider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.snapshot = look_then_answer, "script-2026-01"
        self.requests, self.headers = [], []

    def handle_error(self, request, client_address):
        """A killed client hangs up."""
