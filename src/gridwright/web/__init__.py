"""A URL's tables: fetched, rendered where that is needed, and joined across pages."""

from contextlib import closing

from gridwright.sources.session import Session
from gridwright.web.capture import Capture, CaptureReader
from gridwright.web.completeness import shortfall


def capture_url(url: str, reading: CaptureReader) -> Capture:
    # Imported late, so that watching a file never pays for loading the HTTP library.
    from gridwright.sources.http import Fetcher
    from gridwright.web.visit import Visit, follows_pages

    options = reading.options
    with closing(Session()) as session:
        fetcher = Fetcher(url, options, session, obey_robots=follows_pages(options))
        visit = Visit(fetcher, reading, lambda tables: shortfall(tables, options))
        return visit.capture(fetcher.get(fetcher.url))
