"""A loopback server that imitates a forge, and can be told to misbehave."""

import json
import re
import ssl
import threading
from collections import namedtuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

Request = namedtuple("Request", "method target path query headers body")

HANG_UP = object()


class Handler(BaseHTTPRequestHandler):
    def serve(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        body = json.loads(raw) if raw else None
        request = Request(self.command, self.path, url.path, query, self.headers, body)
        answer = self.server.mock.answer(request)
        if answer is HANG_UP:
            return
        status, content, *headers = answer
        encoded = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | dict(*headers)).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(encoded)))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else encoded)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = serve

    def log_message(self, *_):
        pass


def route(method, pattern):
    """Marks a method that answers such requests with (status, body) or (status, body, headers)."""

    def mark(function):
        function.route = (method, pattern)
        return function

    return mark


class MockServer:
    """Leaving it fails the test if a request broke the forge's rules."""

    def __init__(self, certificate=None):
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.mock = self
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate)
            self.server.socket = context.wrap_socket(self.server.socket, server_side=True)
        self.url = f"http{'s' if certificate else ''}://127.0.0.1:{self.server.server_port}"
        self.requests, self.faults, self.violations = [], [], []

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()
        assert self.violations == []

    def fail(self, method, pattern, answer, times=1, after_acting=False):
        """Gives `answer`, or what it returns for the request, to the next such requests."""
        self.faults += [(method, pattern, answer, after_acting)] * times

    def sent(self, method, pattern):
        return [r for r in self.requests if r.method == method and re.search(pattern, r.path)]

    def answer(self, request):
        self.requests.append(request)
        for fault in self.faults:
            method, pattern, answer, after_acting = fault
            if method in (request.method, "*") and re.search(pattern, request.path):
                self.faults.remove(fault)
                if after_acting:
                    self.act(request)
                return answer(request) if callable(answer) else answer
        return self.act(request)

    def act(self, request):
        for name in dir(type(self)):
            method, pattern = getattr(getattr(type(self), name), "route", (None, None))
            match = method == request.method and re.fullmatch(pattern, request.path)
            if match:
                try:
                    return self.admit(request) or getattr(self, name)(request, *match.groups())
                except Exception as error:
                    self.violations.append(f"{request.method} {request.path}: {error!r}")
                    return 422, {"message": "Validation Failed"}
        return 404, {"message": "Not Found"}

    def admit(self, request):
        """A refusal, or None."""

    def page(self, request, items):
        size, number = int(request.query.get("per_page", 30)), int(request.query.get("page", 1))
        assert size <= 100
        link = f'<{self.url}{request.path}?per_page={size}&page={number + 1}>; rel="next"'
        more = {"Link": link} if number * size < len(items) else {}
        return 200, items[(number - 1) * size : number * size], more
