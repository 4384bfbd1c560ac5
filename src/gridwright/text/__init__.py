"""The words and signs of tables, for every stage that has to know them."""
