"""Units and scales: of a table, a column or a row."""
