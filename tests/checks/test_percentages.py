import pytest

from tests.checks.sketch import doubts, kinds, named, sketch

VOTES = "Party|Votes|%\nRed|4,127|41.3%\nBlue|3,562|35.6%\nGreen|1,418|14.2%\nGrey|893|8.9%"
ANSWERS = "Asked|Yes|No|Unsure\nA|41%|37%|22%\nB|12%|81%|7%\nC|33%|33%|33%\nD|58%|29%|13%"


@pytest.mark.parametrize(
    ("text", "verified"),
    [
        (VOTES, "1 set of percentages adds to 100"),
        ("Part|Share\nA|33.3%\nB|33.3%\nC|33.3%", "1 set of percentages adds to 100"),
        (
            "|Share\nSex:|\nF|52%\nM|48%\nAge:|\nYoung|31%\nOld|69%",
            "2 sets of percentages add to 100",
        ),
        (ANSWERS, "4 sets of percentages add to 100"),
    ],
)
def test_wholes_are_verified(text, verified):
    table = sketch(text)
    assert (doubts(table), table.verified) == ([], (verified,))


def test_the_amounts_beside_them_show_which_percentage_is_wrong():
    table = sketch(VOTES.replace("35.6", "25.6"))
    assert named(table) == ["25.6%"]
    assert doubts(table)[0].message.endswith("35.6")


@pytest.mark.parametrize(
    "text",
    [
        "Part|Share\nA|50%\nB|40%\nC|30%",
        "Part|Share\nA|50%\nB|20%\nOther|10%",
        "Part|2023|2024|2025\nA|50%|45%|41%\nB|30%|35%|17%\nC|20%|20%|22%",
        ANSWERS.replace("81%", "61%"),
    ],
)
def test_what_is_meant_as_a_whole_has_to_be_one(text):
    assert kinds(sketch(text)) == ["percentages"]


def test_a_stated_hundred_has_to_be_met():
    table = sketch("Part|Count|%\nA|512|50%\nB|307|35%\nC|205|20%\nTotal|1,024|100%")
    assert kinds(table) == ["column_total"]


@pytest.mark.parametrize(
    "text",
    ["Firm|Share\nA|31%\nB|22%\nC|14%", "Land|Growth\nA|41%\nB|37%\nC|29%"],
    ids=["the largest few", "rates"],
)
def test_other_percentages_are_left_alone(text):
    assert not sketch(text).needs_review
