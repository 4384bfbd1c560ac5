"""A URL's tables: fetched, rendered where that is needed, and joined across pages."""

from collections.abc import Iterator
from contextlib import closing

from gridwright.options import Options
from gridwright.sources.session import Session
from gridwright.web.capture import CaptureReader
from gridwright.web.completeness import shortfall
from gridwright.web.join_pages import ReadContent, Result


def read_url(url: str, options: Options, read_content: ReadContent) -> Iterator[Result]:
    # Imported late, so that watching a file never pays for loading the HTTP library.
    from gridwright.sources.http import Fetcher
    from gridwright.web.visit import Visit, follows_pages

    reading = CaptureReader(read_content, options)
    with closing(Session()) as session:
        fetcher = Fetcher(url, options, session, obey_robots=follows_pages(options))
        visit = Visit(fetcher, reading, lambda tables: shortfall(tables, options))
        capture = visit.capture(fetcher.get(fetcher.url))
    return iter(reading.results(capture))
