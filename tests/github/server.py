"""A loopback stand-in for the issue-comment part of GitHub's REST API, under an Enterprise-style prefix."""

import json
import re
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

BOT = "github-actions[bot]"
TOKEN = "made-up-token"
FORBIDDEN = 403, {"message": "Resource not accessible by integration"}, {}
NOT_FOUND = 404, {"message": "Not Found"}, {}


class GitHub(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/api/v3"
        self.comments, self.requests = [], []
        self.pulls = []
        self.only_answer = None
        """What a proxy gives in place of every answer."""
        self.read_only = False
        self.user = None
        """Set for a personal token. An app's token may not ask who it is."""
        self.faults = {}
        """By method: answers to give first, as (status, headers, whether the request is carried out)."""

    def add(self, login, body):
        number = len(self.comments) + 1
        url = f"https://github.example/shop/pull/7#issuecomment-{number}"
        self.comments.append(
            {"id": number, "user": login and {"login": login}, "body": body, "html_url": url}
        )
        return self.comments[-1]

    @property
    def writes(self):
        return [method for method in self.requests if method != "GET"]

    def answer(self, method, target, body):
        address = urlsplit(target)
        path = address.path.removeprefix("/api/v3")
        if self.only_answer is not None:
            return 200, self.only_answer, {}
        if path == "/repos/acme/shop/pulls":
            return 200, self.pulls if dict(parse_qsl(address.query))["head"] == "fork:topic" else [], {}
        if path == "/user":
            return (200, {"login": self.user}, {}) if self.user else FORBIDDEN
        if method == "GET" and path == "/repos/acme/shop/issues/7/comments":
            query = dict(parse_qsl(address.query))
            size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
            link = {"Link": f'<{self.url}{path}?page={page + 1}>; rel="next"'}
            return (
                200,
                self.comments[(page - 1) * size : page * size],
                link if self.comments[page * size :] else {},
            )
        if self.read_only:
            return FORBIDDEN
        if len(body["body"]) > 65_536:
            return 422, {"message": "Body is too long (maximum is 65536 characters)"}, {}
        if method == "POST" and path == "/repos/acme/shop/issues/7/comments":
            return 201, self.add(self.user or BOT, body["body"]), {}
        if method == "PATCH" and (found := re.fullmatch(r"/repos/acme/shop/issues/comments/(\d+)", path)):
            self.comments[int(found[1]) - 1].update(body)
            return 200, self.comments[int(found[1]) - 1], {}
        return NOT_FOUND


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        github = self.server
        github.requests.append(self.command)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            status, answer, headers = 401, {"message": "Bad credentials"}, {}
        elif github.faults.get(self.command):
            status, headers, carried_out = github.faults[self.command].pop(0)
            answer = {"message": "fault"}
            if carried_out:
                github.answer(self.command, self.path, body)
        else:
            status, answer, headers = github.answer(self.command, self.path, body)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    do_GET = do_POST = do_PATCH = respond

    def log_message(self, *_):
        pass
