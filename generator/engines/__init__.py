"""Typesetters. Each module has `typeset(pages) -> bytes`, which makes one PDF of many pages."""

TUNING = ["chromium", "typst", "reportlab"]
FREEHAND = "reportlab"  # the one that also turns text, and sets it a character at a time
HELD_OUT = ["libreoffice"]
WEIGHTS = {"chromium": 1, "typst": 1, "reportlab": 4, "libreoffice": 1}
