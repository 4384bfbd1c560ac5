import pytest

from gridwright.text import totals, wording

EXAMPLES = {
    wording.is_table_caption: (
        "Table 3: Sales|Tab. 2|Exhibit A-1|Tableau IV|表1",
        "Tablet 3|Table salt",
    ),
    wording.is_figure_caption: ("Figure 2|Fig. 3a|Abb. 1", "Figures in euros|Graphite 2"),
    wording.is_note: (
        "Source: ONS|Notes|(a) Includes sales of all shops",
        "Sources of funds|(a) Rent",
    ),
    wording.says_continued: ("Table 1 (continued)|cont'd", "Discontinued operations"),
    wording.is_page_number: ("Page 3 of 9|- 3 -|Seite 2", "3|Homepage 2"),
    wording.is_page_of_pages: ("Page 3 of 9|Sheet 1/2|Seite 2 von 3", "Page 3|3 of 9"),
    wording.is_list_marker: ("•|1.|(a)|2.3", "12|and"),
    wording.ends_open: ("Selling, general and|Cost of|Bolts,", "Band|Rent"),
    totals.is_carried_forward: ("Balance c/f|Carried forward to page 2|Übertrag:", "Forward"),
    totals.names_summary: ("Total|VAT 20%|Net income|Average", "Rent|Taxi|Dim Sum"),
}


@pytest.mark.parametrize("test", EXAMPLES, ids=lambda test: test.__name__)
def test_wording(test):
    right, wrong = (texts.split("|") for texts in EXAMPLES[test])
    assert list(filter(test, right + wrong)) == right


def test_a_running_foot_is_the_same_on_every_page():
    feet = {wording.without_page_number(f"Annual report, page {n} of 9") for n in (1, 2)}
    assert feet == {"Annual report,"}
