"""robots.txt, as RFC 9309 has it, and its `Crawl-delay`."""

import re
import time
from collections.abc import Callable
from urllib.parse import urljoin

from protego import Protego

from gridwright.errors import SourceError
from gridwright.sources.response import Response
from gridwright.sources.session import AGENT, Session
from gridwright.sources.urls import host, public

_READ_BYTES = 512_000  # the least that the RFC asks a crawler to read
# A group is ours only by our whole name. Protego would also take one for its start, such as "grid".
_OTHER_AGENT = re.compile(rf"(?i)(user[- ]?agent[ \t]*:[ \t]*)(?!\*|{AGENT}(?![\w-]))[\w-]+")


class Robots:
    def __init__(self, fetch: Callable[[str], Response], session: Session) -> None:
        self._fetch, self._rules, self._last_asked = fetch, session.rules, session.last_asked

    def wait_for_turn(self, url: str, longest_pause: float) -> None:
        """Refuse a URL that the site closes to robots, and keep its pause between requests."""
        rules = self._rules_in(urljoin(url, "/robots.txt"))
        if not rules.can_fetch(url, AGENT):
            raise SourceError(f"robots.txt does not allow fetching {public(url)}")
        if (delay := rules.crawl_delay(AGENT)) and host(url) in self._last_asked:
            pause = self._last_asked[host(url)] + delay - time.monotonic()
            if pause > longest_pause:
                raise SourceError(f"robots.txt asks for {delay:,.0f} s between pages")
            time.sleep(max(0, pause))
        self._last_asked[host(url)] = time.monotonic()

    def _rules_in(self, file: str) -> Protego:
        if file not in self._rules:
            response = self._fetch(file)
            if response.status >= 500:  # a missing file allows all, and a failing one nothing
                raise SourceError(f"cannot fetch {file} (HTTP {response.status})")
            text = response.body[:_READ_BYTES].decode("utf-8-sig", "replace")
            self._rules[file] = Protego.parse(_OTHER_AGENT.sub(r"\1another", text))
        return self._rules[file]
