"""Bytes in, tables out. Nothing is kept between requests."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gridwright.core.content import Content
from gridwright.options import Options
from gridwright.pipeline import read_content
from gridwright.review.api import table_json
from gridwright.review.api.parameters import WRITING, uploaded
from gridwright.review.api.responses import answer, exported
from gridwright.table import Document


async def list_tables(request: Request) -> Response:
    content, options, _ = await uploaded(request)
    return await run_in_threadpool(_listed, content, options)


def _listed(content: Content, options: Options) -> Response:
    document = Document(read_content(content, options))
    return answer(
        {
            "tables": list(map(table_json.summary, document)),
            "findings": table_json.findings(document.findings),
            "needs_review": document.needs_review,
        }
    )


async def extract(request: Request) -> Response:
    content, options, query = await uploaded(request, "to", "zip", *WRITING)
    return await run_in_threadpool(
        lambda: exported(list(read_content(content, options)), query, content.name)
    )


ROUTES = [
    Route("/api/tables", list_tables, methods=["POST"]),
    Route("/api/extract", extract, methods=["POST"]),
]
