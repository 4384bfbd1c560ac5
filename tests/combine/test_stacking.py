from decimal import Decimal

import gridwright


def test_columns_meet_by_label_and_each_source_keeps_its_conventions(tmp_path):
    (tmp_path / "a.csv").write_text('Item,Price\nTea,"1,200.50"\nMilk,3.25\n')
    (tmp_path / "b.csv").write_text("PRICE*;item\n1.300,75;Oats\n2,50;Rye\n")
    records = gridwright.combine(tmp_path).records()
    assert [(it["source"][-5:], it["Item"], it["Price"]) for it in records] == [
        ("a.csv", "Tea", Decimal("1200.50")),
        ("a.csv", "Milk", Decimal("3.25")),
        ("b.csv", "Oats", Decimal("1300.75")),
        ("b.csv", "Rye", Decimal("2.50")),
    ]
