"""Pages joined over plain HTTP."""

import json

import pytest

import gridwright
from gridwright.errors import SourceError
from gridwright.sources import robots
from tests.web.site import Reply, items, redirect, table

LINK = '<a href="?page={}">Next ›</a>'


def serve_pages(site, count, link=LINK, around="{}"):
    for page in range(1, count + 1):
        pager = link.format(page + 1) if page < count else ""
        markup = around.format(table(items(range(3 * page - 3, 3 * page))))
        site.serve(f"/?page={page}", markup + pager)
    return f"{site.url}/?page=1"


def kinds(found):
    return [finding.kind for finding in found.findings if finding.needs_review]


@pytest.mark.parametrize(
    "link",
    [
        LINK,
        '<a rel="nofollow next" href="/?page={}">2</a>',
        '<a href="?page={}" aria-label="Next page"><i></i></a>',
        '<a href="?page=9">»</a> <a href="?page={}">›</a>',
        '<a href="/news">More</a> <a href="?page={}#top">Weiter</a>',
    ],
)
def test_next_links_give_one_table(site, link):
    (whole,) = gridwright.read(serve_pages(site, 3, link), paginate=True)
    assert (whole.rows(), kinds(whole)) == (items(range(9)), [])


def test_a_named_link(site):
    url = serve_pages(site, 3, '<li class="on"><a href="?page={}">Onwards</a></li>')
    assert gridwright.read(url, next_selector="li.on")[0].rows() == items(range(9))


def test_an_unread_next_page_is_a_doubt(site):
    first = gridwright.read(serve_pages(site, 3))[0]
    assert (first.rows(), kinds(first)) == (items(range(3)), ["more_pages"])


def test_the_next_chapter_is_not_a_next_page(site):
    url = site.serve("/", table(items(range(3))) + '<a rel="next" href="/install">Next</a>')
    assert kinds(gridwright.read(url)[0]) == []


def test_stopping_at_the_bound_is_a_finding(site):
    url = serve_pages(site, 3)
    cut, whole = (gridwright.read(url, paginate=True, max_pages=n)[0] for n in (2, 3))
    assert (cut.rows(), kinds(cut), kinds(whole)) == (items(range(6)), ["page_limit"], [])


def test_a_table_on_every_page_is_kept_once(site):
    side = "<table><tr><th>Office<th>Phone<tr><td>North<td>555-0100</table>"
    offices, whole = gridwright.read(serve_pages(site, 3, around=side + "{}"), paginate=True)
    assert (offices.rows(), whole.rows()) == ([["North", "555-0100"]], items(range(9)))


def test_a_match_on_the_first_page_picks_the_whole_table(site):
    (whole,) = gridwright.read(serve_pages(site, 2), paginate=True, match="Item 1")
    assert whole.rows() == items(range(6))


def test_a_footer_on_every_page_stands_once_at_the_end(site):
    for page, link in ((1, LINK.format(2)), (2, "")):
        markup = table(items([2 * page - 1, 2 * page])).replace("</table>", "")
        site.serve(f"/?page={page}", f"{markup}<tfoot><tr><td>Total<td>70</table>{link}")
    (whole,) = gridwright.read(f"{site.url}/?page=1", paginate=True)
    assert (whole.rows(), kinds(whole)) == ([*items(range(1, 5)), ["Total", "70"]], [])


def test_pages_that_lead_back_end(site):
    url = serve_pages(site, 2)
    site.routes["/?page=2"] += LINK.format(1)
    assert gridwright.read(url, paginate=True)[0].rows() == items(range(6))


def test_a_pager_that_leads_on_through_empty_pages_ends(site):
    def page(request):
        number = int(request.path.partition("=")[2])
        return table(items([number] if number < 3 else [])) + LINK.format(number + 1)

    (whole,) = gridwright.read(site.serve("/", page) + "?page=1", paginate=True)
    assert (whole.rows(), kinds(whole)) == (items([1, 2]), [])


@pytest.mark.parametrize("by_redirect", [False, True])
def test_another_origin_is_not_joined(site, other_site, by_redirect):
    elsewhere = other_site.serve("/", table(items([9])))
    href = site.serve("/2", redirect(elsewhere)) if by_redirect else elsewhere
    url = site.serve("/", table(items(range(3))) + f'<a href="{href}">Next</a>')
    (first,) = gridwright.read(url, paginate=True)
    assert (first.rows(), kinds(first)) == (items(range(3)), ["page_unread"])
    assert by_redirect or not other_site.requests


@pytest.mark.parametrize(
    ("second", "kind"),
    [
        (Reply(status=404), "page_unread"),
        ("<p>Please sign in", "page_mismatch"),
        (table(items([5])).replace("Count", "Price"), "page_mismatch"),
    ],
)
def test_a_page_that_does_not_continue_the_table_is_a_doubt(site, second, kind):
    url = serve_pages(site, 2)
    site.serve("/?page=2", second)
    (first,) = gridwright.read(url, paginate=True)
    assert (first.rows(), kinds(first)) == (items(range(3)), [kind])


def test_json_pages_by_envelope_and_by_link_header(site):
    kind = {"Content-Type": "application/json"}
    site.serve("/1", Reply(json.dumps({"next": "/2", "results": [{"n": 1, "m": "a"}]}), 200, kind))
    link = kind | {"Link": '</1>; rel="prev", </3>; rel="next"'}
    site.serve("/2", Reply(json.dumps({"results": [{"m": "b", "n": 2}]}), 200, link))
    site.serve("/3", Reply(json.dumps({"next": None, "results": [{"n": 3, "x": 0}]}), 200, kind))
    (whole,) = gridwright.read(f"{site.url}/1", paginate=True)
    assert whole.rows() == [["1", "a", ""], ["2", "b", ""], ["3", "", "0"]]


def test_pagination_obeys_robots_and_a_single_read_does_not_ask(site):
    url = serve_pages(site, 3)
    site.serve("/robots.txt", "User-agent: *\nDisallow: /?page=3")
    gridwright.read(url)
    assert not site.asked("/robots.txt")
    (part,) = gridwright.read(url, paginate=True)
    assert (part.rows(), kinds(part)) == (items(range(6)), ["page_unread"])
    assert not site.asked("/?page=3")


def test_crawl_delay_is_kept(site, monkeypatch):
    pauses = []
    monkeypatch.setattr(robots.time, "sleep", pauses.append)
    site.serve("/robots.txt", "User-agent: gridwright\nCrawl-delay: 20")
    gridwright.read(serve_pages(site, 3), paginate=True)
    assert pauses == [pytest.approx(20, abs=5)] * 2


def test_a_failing_robots_file_allows_nothing(site):
    site.serve("/robots.txt", Reply(status=500))
    with pytest.raises(SourceError, match=r"robots\.txt"):
        gridwright.read(serve_pages(site, 2), paginate=True, retries=0)


def serve_json(site, path, number, envelope, link=""):
    headers = {"Content-Type": "application/json", "Link": link}
    body = json.dumps({"value": [{"n": number, "m": "a"}], **envelope})
    return site.serve(path, Reply(body, 200, headers))


@pytest.mark.parametrize(
    ("envelope", "link", "second"),
    [
        ({}, '</a,b>; rel=prev; title="x, <y>; rel=next", </two>; REL="last Next"', "/two"),
        ({"@odata.nextLink": "one?$skiptoken=7"}, "", "/one?$skiptoken=7"),
        ({"links": {"next": {"href": "/two"}}}, "", "/two"),
        ({"links": [{"rel": "self", "href": "/one"}, {"rel": "next", "href": "/two"}]}, "", "/two"),
        ({"meta": {"paging": {"next_page_url": "/two"}}}, "", "/two"),
        ({"nextPageToken": "a/b"}, "", "/one?pageToken=a%2Fb"),
        ({"next_page_token": "b"}, "", "/one?page_token=b"),
    ],
)
def test_any_stated_link_is_a_doubt_and_can_be_followed(site, envelope, link, second):
    url = serve_json(site, "/one", 1, envelope, link)
    serve_json(site, second, 2, {"has_more": False, "nextPageToken": None, "links": {"next": None}})
    assert kinds(gridwright.read(url)[0]) == ["more_pages"]
    whole = gridwright.read(url, paginate=True)[0]
    assert (whole.rows(), kinds(whole)) == ([["1", "a"], ["2", "a"]], [])


@pytest.mark.parametrize(
    "envelope",
    [
        {"has_more": True},
        {"pageInfo": {"hasNextPage": True}},
        {"nextPageToken": "ignored"},
        {"next": 2},
        {"paging": {"next": {"after": "x1"}}},
        {"isLast": False},
        {"IsTruncated": True},
        {"meta": {"current_page": 1, "last_page": 4}},
        {"page": 0, "nbPages": 2},
        {"offset": "itrAbc/recDef"},
        {"total": 40},
        {"meta": {"total_count": 40, "offset": 20}},
    ],
)
def test_a_next_page_that_cannot_be_reached_is_a_doubt(site, envelope):
    url = serve_json(site, "/one", 1, envelope)
    assert kinds(gridwright.read(url)[0]) == ["more_pages"]
    assert kinds(gridwright.read(url, paginate=True)[0]) == ["page_unread"]


@pytest.mark.parametrize(
    "envelope",
    [
        {"next": None, "more": False, "last": True},
        {"next": {"href": None}},
        {"next": "/one"},
        {"page": 4, "total_pages": 4},
        {"page": 0, "nbPages": 1},
        {"book": {"pages": 300}},
        {"offset": "0", "total": 1},
        {"offset": 39, "total": 40},
    ],
)
def test_a_last_page_is_no_doubt(site, envelope):
    assert kinds(gridwright.read(serve_json(site, "/one", 1, envelope))[0]) == []


@pytest.mark.parametrize(
    ("agent", "applies"),
    [("grid", False), ("gridwright-bot", False), ("GridWright", True), ("*", True)],
)
def test_a_group_of_robots_txt_applies_by_our_whole_name(site, agent, applies):
    url = serve_pages(site, 2)
    site.serve("/robots.txt", f"User-agent: {agent}\nDisallow: /?page=2")
    assert kinds(gridwright.read(url, paginate=True)[0]) == ["page_unread"] * applies


def test_a_total_is_met_by_all_pages_together(site):
    url = serve_json(site, "/one", 1, {"total": 2, "next": "/two"})
    serve_json(site, "/two", 7, {"total": 2})
    assert kinds(gridwright.read(url, paginate=True)[0]) == []


def test_a_total_that_sums_a_field_is_no_count(site):
    assert kinds(gridwright.read(serve_json(site, "/one", 40, {"total": 40}))[0]) == []
