"""A web site on the loopback interface, for tests to fetch from."""

import ssl
import threading
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address
from typing import NamedTuple


class Reply(NamedTuple):
    body: object = ""  # text, bytes, or an iterator of bytes
    status: int = 200
    headers: dict = {}  # noqa: RUF012


class Request(NamedTuple):
    path: str
    headers: object
    body: bytes = b""


class Site:
    """Each route is a text, a `Reply`, a function of the request, or a list to give in turn."""

    def __init__(self, certificate=None):
        self.routes, self.requests = {}, []
        self.closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.site = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
            self.url = self.url.replace("http", "https")

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def serve(self, path, route):
        self.routes[path] = route
        return self.url + path

    def asked(self, path):
        return [request for request in self.requests if request.path == path]

    def reply_to(self, request):
        self.requests.append(request)
        route = self.routes.get(request.path) or self.routes.get(request.path.partition("?")[0])
        if isinstance(route, list):
            route = route.pop(0) if route[1:] else route[0]
        reply = route(request) if callable(route) else route or Reply(status=404)
        return reply if isinstance(reply, Reply) else Reply(reply)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body, status, headers = self.server.site.reply_to(Request(self.path, self.headers, sent))
        body = body.encode() if isinstance(body, str) else body
        length = {"Content-Length": len(body)} if isinstance(body, bytes) else {}
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in ({"Content-Type": "text/html"} | length | headers).items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in [body] if length else body:
                self.wfile.write(chunk)

    do_POST = do_GET

    def log_message(self, *_):
        pass


def certificate(path):
    """A file with a key and a certificate for the loopback interface, signed by itself."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, pem = ec.generate_private_key(ec.SECP256R1()), serialization.Encoding.PEM
    name = x509.Name.from_rfc4514_string(f"CN={path.stem}")
    day, address = timedelta(days=1), x509.IPAddress(ip_address("127.0.0.1"))
    now = datetime.now(UTC)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    builder = builder.add_extension(x509.SubjectAlternativeName([address]), critical=False)
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(secret + builder.sign(key, hashes.SHA256()).public_bytes(pem))
    return path


def redirect(target):
    return Reply(status=302, headers={"Location": target})


def items(numbers):
    return [[f"Item {number}", str(number * 7)] for number in numbers]


def table(rows, attributes=""):
    body = "".join(f"<tr><td>{name}<td>{count}" for name, count in rows)
    return f"<table {attributes}><thead><tr><th>Name<th>Count</thead><tbody>{body}</tbody></table>"
