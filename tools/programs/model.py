"""The scripted model: a server on loopback that plays a folder's script.json to whichever program asks.

The script maps a text of a task's prompt to the replies for that task. Tasks have to run one at a time.
"""

import itertools
import json
import threading
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from own_tools import Call, call_for
from wires import WIRES, Reply, tools_offered

# For a title, a sub-agent or a simulated user.
ASIDE = {"text": "Go on."}
AFTER_THE_SCRIPT = {"text": "Done."}
# As in test/programs/script.ts. A simulated user is shown the prompt too.
PERSONA = "A simulated user."


def serve(folder: Path) -> str:
    """Starts the model, and returns its URL. A program adds its harness's name to that."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.model = Model(folder, f"http://127.0.0.1:{server.server_port}")
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.model.url


class Model:
    def __init__(self, folder: Path, url: str) -> None:
        self.folder, self.url = folder, url
        self.script = json.loads((folder / "script.json").read_text().replace("$PROBE_FOLDER", str(folder)))
        self.unplayed: dict[Path, Iterator[dict]] = {}
        self.ids = itertools.count()
        self.lock = threading.Lock()

    def answer(self, harness: str, path: str, body: dict) -> Reply:
        offered, text = tools_offered(body), json.dumps(body)
        replies = next((replies for prompt, replies in self.script.items() if prompt in text), None)
        is_agent = replies is not None and len(offered) > 0 and PERSONA not in text
        with self.lock:
            reply, calls = self.next_reply(replies, harness, offered) if is_agent else (ASIDE, [])
            request = {"harness": harness, "path": path, "offered": offered, "body": body}
            role = {"isAgent": is_agent, "isSimulator": PERSONA in text}
            with open(self.folder / "requests.jsonl", "a", encoding="utf-8") as log:
                log.write(json.dumps({**request, **role, "steps": [step for step, _ in calls]}) + "\n")
        time.sleep(reply.get("seconds", 0))
        name, model = f"reply_{next(self.ids)}", body.get("model", "")
        return Reply(name, model, reply.get("text"), [call for _, call in calls], not reply.get("unmetered"))

    def next_reply(self, replies: list[dict], harness: str, offered: list[str]) -> tuple[dict, list[tuple[dict, Call]]]:
        """With the steps that it makes, each beside its call. A reply for which the program has no tool is skipped."""
        sandbox = max(self.folder.glob("tmp/coder_eval_*"), key=lambda each: each.stat().st_ctime)
        for reply in self.unplayed.setdefault(sandbox, iter(replies)):
            steps = [(step, call_for(harness, step, offered, str(sandbox), self.url)) for step in reply.get("tools", [])]
            calls = [(step, call) for step, call in steps if call]
            if calls or "text" in reply:
                return reply, calls
        return AFTER_THE_SCRIPT, []


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        path = self.path.split("?")[0]
        wire = next((wire for end, wire in WIRES.items() if path.endswith(end)), None)
        if not wire:
            return self.send_error(404)
        reply = self.server.model.answer(path.split("/")[1], path, json.loads(body))
        try:
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.end_headers()
            for event in wire(reply):
                name = f"event: {event['type']}\n" if isinstance(event, dict) and "type" in event else ""
                self.wfile.write(f"{name}data: {event if isinstance(event, str) else json.dumps(event)}\n\n".encode())
        except ConnectionError:
            pass  # A cap or a timeout has ended the program.

    def do_GET(self) -> None:
        self.send_error(404)

    def log_message(self, *_arguments: object) -> None:
        pass
