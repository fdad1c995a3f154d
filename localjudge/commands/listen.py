"""Add the problems that the Competitive Companion browser extension sends."""

import errno
import socket
import sys
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from itertools import chain, count
from socketserver import ThreadingTCPServer
from typing import Any

from localjudge import find
from localjudge.commands.options import Arguments, Parser, whole_number
from localjudge.errors import JudgeError
from localjudge.find import companion, saving, scaffold
from localjudge.find.archive import Archive
from localjudge.model import COMMANDS
from localjudge.paths import shown
from localjudge.report import added
from localjudge.report.terminal import paint, safe, screen

MAX_BODY_BYTES = 32 << 20
STALL_SECONDS = 5
adding = threading.Lock()  # a contest arrives as several requests at once


def add(root: str, problem: companion.Parsed) -> None:
    warnings = (paint(f"  warning: {warning}", "yellow") for warning in problem.warnings)
    screen.say(f"Received {safe(problem.settings.title[:200])}", *warnings)
    archive = Archive(root)
    for folder, source, title in scaffold.described_problems(archive):
        if companion.is_same(problem.settings, source, title):
            return screen.say(f"  it is {safe(shown(folder))}/ already; nothing was changed")
    base = companion.short_name(problem.settings)
    names = chain([] if base in COMMANDS else [base], (f"{base}-{n}" for n in count(2)))
    name = next(name for name in names if not scaffold.objection(archive, name))
    draft = scaffold.draft(archive, name, problem.settings, problem.samples, None)
    saving.write_new(draft.files)
    added.created(draft, has_samples=bool(problem.samples))


class Server(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64
    allow_reuse_address = sys.platform != "win32"  # there it would let two servers share a port

    def __init__(self, host: str, port: int, root: str) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self.root = root
        super().__init__((host, port), Handler)

    def handle_error(self, request: Any, client_address: Any) -> None:
        screen.error(f"dropped a request: {sys.exception()}")


class Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = STALL_SECONDS

    def do_POST(self) -> None:
        status, reason = self.refusal() or self.receive()
        if status != HTTPStatus.OK:
            screen.error(f"refused a request: {reason}")
        body = reason.encode(errors="replace")
        self.send_response(status)
        self.send_header("Content-Type", "text/plain; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
        # Closing with a body unread would reset the connection, and lose the reply.
        with suppress(OSError):
            self.connection.shutdown(socket.SHUT_WR)
            for _ in range(2 * MAX_BODY_BYTES >> 16):
                if not self.rfile.read(1 << 16):
                    break

    def refusal(self) -> tuple[HTTPStatus, str] | None:
        origin = self.headers.get("Origin", "").strip().lower()
        length = self.headers.get("Content-Length", "").strip()
        if origin == "null" or origin.startswith(("http:", "https:")):
            return HTTPStatus.FORBIDDEN, "it comes from a web page, not from the extension"
        if self.headers.get_content_type() != "application/json":
            return HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "its Content-Type is not application/json"
        if not length.isdecimal():
            return HTTPStatus.LENGTH_REQUIRED, "it has no valid Content-Length"
        if len(length) > 12 or int(length) > MAX_BODY_BYTES:
            return HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "it is over 32 MB"
        return None

    def receive(self) -> tuple[HTTPStatus, str]:
        try:
            problem = companion.parse(self.rfile.read(int(self.headers["Content-Length"])))
        except JudgeError as error:
            return HTTPStatus.BAD_REQUEST, str(error)
        try:
            with adding:
                add(self.server.root, problem)
        except (JudgeError, OSError) as error:
            return HTTPStatus.INTERNAL_SERVER_ERROR, str(error)
        return HTTPStatus.OK, ""

    def log_message(self, format: str, *args: Any) -> None:
        """Say nothing: the default would print the request line."""


def parser() -> Parser:
    parser, port = Parser("listen", __doc__), whole_number(0, 65535)
    parser.add_argument("--port", metavar="P", type=port, default=10043, help="default: 10043")
    return parser


def main(arguments: Arguments, home: str | None) -> int:
    root, port = find.choose_root([], home, creating=True), arguments.port
    try:
        server = Server("127.0.0.1", port, root)
    except OSError as error:
        is_in_use = error.errno == errno.EADDRINUSE
        cause = "it is in use, perhaps by another listen" if is_in_use else error.strerror
        raise JudgeError(f"cannot listen on port {port}: {cause}; --port names another") from None
    port = server.server_address[1]
    # A browser may try localhost's IPv6 address first, and it has only 500 ms.
    with suppress(OSError):
        threading.Thread(target=Server("::1", port, root).serve_forever, daemon=True).start()
    where = f"Listening on http://localhost:{port}/ for Competitive Companion; Ctrl-C stops."
    screen.say(where, f"Problems go to {safe(root)}")
    with server:
        try:
            server.serve_forever()
        finally:
            adding.acquire()  # let a problem that is being written be finished
    return 0
