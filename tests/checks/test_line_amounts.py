import random

import pytest

from tests.checks.sketch import doubts, kinds, named, sketch
from tests.support import table_of

PLAIN = "Item|Qty|Unit price|Amount\nPens|12|1.25|15.00\nInk|3|19.99|59.97\nPaper|7|4.10|28.70"
RIGHT = {
    "plain": PLAIN,
    "rounded": "Item|Hours|Rate|Total\nA|1.33|85.00|113.33\nB|2.5|90.00|225.00\nC|7|0.333|2.33",
    "in German": "Art.|Menge|Einzelpreis|Gesamt\nA|2|1,50|3,00\nB|3|2,10|6,30\nC|4|1,00|4,00",
    "refund": "Item|Qty|Price|Amount\nA|2|5.00|10.00\nB|3|2.10|-6.30\nC|-4|1.10|-4.40",
    "discount": """Item|Qty|Price|Discount|Amount\nA|2|50.00|10%|90.00\nB|3|20.00||60.00
        C|4|10.00|5%|38.00""",
    "discount and tax": """Item|Qty|Price|Discount|VAT|Total\nA|2|50.00|10.00|20%|108.00
        B|3|20.00|5.00|10%|60.50\nC|4|10.00||20%|48.00""",
    "pence": "Stock|Shares|Price|Value\nA|200|512.5|1,025.00\nB|30|88.0|26.40\nC|10|140.0|14.00",
}


@pytest.mark.parametrize("text", RIGHT.values(), ids=RIGHT)
def test_line_items_are_verified(text):
    table = sketch(text)
    assert (doubts(table), table.verified) == ([], ("3 amounts are quantity times price",))


def test_a_wrong_line_is_named():
    table = sketch(PLAIN.replace("19.99", "18.99"))
    [finding] = doubts(table)
    assert (finding.severity, named(table)) == ("error", ["59.97", "3", "18.99"])
    assert finding.message.endswith("found 59.97, but quantity times price is 56.97")


def test_amounts_that_are_made_in_another_way_raise_no_doubt():
    table = sketch("Item|Qty|Price|Amount\nA|2|5.00|11.37\nB|3|2.10|7.80\nC|4|1.10|4.40")
    assert (doubts(table), table.verified) == ([], ())


def test_every_line_of_a_long_table_is_checked():
    rng = random.Random(0)
    items = [(rng.randint(1, 99), rng.randint(1, 9999)) for _ in range(3000)]
    rows = [
        [f"Item {n}", str(q), f"{p / 100:.2f}", f"{q * p / 100:.2f}"]
        for n, (q, p) in enumerate(items)
    ]
    rows[2500][3] = "0.07"
    table = table_of([["Item", "Quantity", "Price", "Amount"], *rows])
    assert (kinds(table), named(table)[0]) == (["line_amount"], "0.07")
