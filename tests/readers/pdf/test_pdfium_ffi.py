"""The calls have no argument types, and a wrong one may work here and crash on another system."""

import ctypes
import re

import pytest

import gridwright
from gridwright.readers.pdf import pdfium_ffi
from tests.readers.pdf.test_hidden import SCAN, cells, pdf_with, white_out

FUNCTIONS = {
    name: each for name, each in vars(pdfium_ffi).items() if isinstance(each, pdfium_ffi.PdfiumCall)
}
TAGS = (
    "/MarkInfo << /Marked true >> /StructTreeRoot << /K 10 0 R"
    " /ParentTree << /Nums [0 [10 0 R]] >> >>"
)


def declared(kind):
    """The letter by which ctypes knows a type. All pointers are alike."""
    letter = getattr(kind, "_type_", None)
    return letter if isinstance(letter, str) and letter != "z" else "P"


def passed(argument):
    if isinstance(argument, int):
        return ctypes.c_int._type_
    if made := re.match(r"<cparam '(\w)'", repr(argument)):
        return made[1]
    return declared(type(argument))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_results_are_taken_as_pdfium_declares_them(name):
    function = FUNCTIONS[name]
    letter = declared(function.declared.restype)
    assert function.once.restype._type_ == (ctypes.c_size_t._type_ if letter == "P" else letter)


def test_arguments_travel_as_pdfium_declares_them(monkeypatch):
    seen = set()

    def checked(name, function, once):
        def call(*arguments):
            seen.add(name)
            assert list(map(passed, arguments)) == list(map(declared, function.declared.argtypes))
            return once(*arguments)

        return call

    for name, function in FUNCTIONS.items():
        monkeypatch.setattr(function, "once", checked(name, function, function.once))
    shapes = "0 0 m 600 0 l 600 800 l 0 790 l W n 9 9 m 90 9 l S"
    form = f"/OC /On BDC {shapes} {cells()} {white_out(1, 1)} BT /F 9 Tf 9 9 Td <410203> Tj ET EMC"
    content = f"q .01 0 0 .01 0 0 cm {SCAN} Q /TD << /MCID 0 >> BDC /Form Do EMC"
    gridwright.read(pdf_with(content, form, page_entries="/StructParents 0", catalog_entries=TAGS))
    assert seen == set(FUNCTIONS)
