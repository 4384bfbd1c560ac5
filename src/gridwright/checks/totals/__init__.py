"""Totals down the columns and across the rows: which there are, and whether they add up."""
