"""A person on a site, as far as a server can tell."""

import re
import time
from http.cookiejar import CookieJar
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, Request, build_opener


class Visitor:
    def __init__(self, address: str) -> None:
        self.address, self.cookies, self.page = address, CookieJar(), ""
        self.opener = build_opener(HTTPCookieProcessor(self.cookies))

    def request(self, path: str, form: dict[str, str] | None = None) -> Request:
        body = urlencode(form).encode() if form else None
        return Request(self.address + path, body, {"HX-Request": "true"} if form else {})

    def send(self, request: Request) -> float:
        """Keeps the response as `page`, and returns the seconds that it took."""
        started = time.perf_counter()
        with self.opener.open(request) as response:
            content = response.read()
        seconds = time.perf_counter() - started
        self.page = content.decode()
        return seconds

    def open(self, path: str, form: dict[str, str] | None = None) -> float:
        return self.send(self.request(path, form))

    def tokens(self) -> dict[str, str]:
        return dict(re.findall(r'name="(\w*token)" value="(.*?)"', self.page))

    def submit(self, path: str, **form: str) -> float:
        return self.open(path, self.tokens() | form)

    def sign_in(self, name: str, password: str) -> Visitor:
        self.open("sign-in/")
        self.submit("sign-in/", username=name, password=password)
        return self

    def answer(self, verdict: str = "yes") -> float:
        [path] = re.findall(r'hx-post="/(.*?)"', self.page)
        return self.submit(path, verdict=verdict, milliseconds="2500")
