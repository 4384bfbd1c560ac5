import gzip
import zipfile

import pytest

import gridwright
from gridwright.errors import FormatError, LimitError, OptionError, PasswordError
from tests.readers.office.files import docx, zipped
from tests.readers.saved import CSV, FILES, PAGE, RECORDS, mail, saved_page, workbook

# a.csv under the password "open", as Info-ZIP's zip -P writes it.
LOCKED_ZIP = bytes.fromhex(
    "504b03040a00090000000d83225ec9d107811b0000000f00000005000000612e637376f469a04d9fdb9e161ca465"
    "98c3f668ba264d972427a25cda028ba6504b0708c9d107811b0000000f000000504b01021e030a00090000000d83"
    "225ec9d107811b0000000f000000050000000000000001000000a48100000000612e637376504b05060000000001"
    "000100330000004e0000000000"
)


def said(document):
    return [(each.severity, each.message.partition(" was not")[0]) for each in document.findings]


def test_tables_are_numbered_through_the_members_and_name_them():
    inner = zipped({"b.csv.gz": gzip.compress(CSV), "c.xlsx": workbook()})
    document = gridwright.read(zipped({"a.csv": CSV, "old/inner.zip": inner}))
    assert [(table.number, table.member) for table in document] == [
        *((1, "a.csv"), (2, "old/inner.zip/b.csv.gz"), (3, "old/inner.zip/c.xlsx"))
    ]


def test_a_member_that_cannot_be_read_costs_no_other():
    members = {"cut.xlsx": workbook()[:-40], "a.csv": CSV, "tool.bin": bytes(range(256))}
    document = gridwright.read(zipped(members | {"cut.gz": gzip.compress(CSV)[:-12]}))
    with pytest.warns(gridwright.ReviewWarning, match="was not read"):
        assert [table.records() for table in document] == [RECORDS]
    assert said(document) == [("doubt", "cut.xlsx"), ("doubt", "cut.gz"), ("note", "tool.bin")]


def test_a_sheet_is_looked_for_in_each_workbook():
    assert len(gridwright.read(zipped({"a.xlsx": workbook()}), sheet="Sheet1")) == 1
    with pytest.raises(OptionError, match="no sheet named"):
        gridwright.read(zipped({"a.xlsx": workbook()}), sheet="Other")


@pytest.mark.parametrize("ending", ["csv.gz", "csv.bz2", "csv.xz", "tar.gz", "zip", "attached.eml"])
def test_a_file_that_is_cut_off_is_refused(ending):
    with pytest.raises(FormatError, match=r"truncated or damaged|cut off"):
        gridwright.read(FILES[ending]()[:-60])


def test_a_zip_with_a_password():
    assert gridwright.read(LOCKED_ZIP, password="open")[0].rows() == [["Nut", "2"]]
    for password in None, "shut":
        with pytest.raises(PasswordError, match=r"a\.csv is password-protected"):
            gridwright.read(LOCKED_ZIP, password=password)


def test_a_scale_does_not_reach_the_next_member():
    table = "<table><tr><th>Item<th>2025<tr><td>Sales<td>12<tr><td>Costs<td>7</table>"
    file = zipped({"a.html": f"<p>Amounts in millions</p>{table}", "b.html": table})
    assert [each.records()[0]["2025"] for each in gridwright.read(file, rescale=True)] == [12e6, 12]


def test_the_encoding_option_reaches_the_members():
    file = zipped({"a.csv": "Město;Počet\nŘíčany;2\n".encode("iso-8859-2")})
    assert gridwright.read(file, encoding="iso-8859-2")[0].rows() == [["Říčany", "2"]]


def nested(data, depth):
    return nested(gzip.compress(data), depth - 1) if depth else data


@pytest.mark.parametrize(
    ("file", "limits"),
    [
        (lambda: nested(CSV, 9), {"archive_depth": 8}),
        (lambda: nested(b" " * 11_000_000, 2), {"archive_ratio": 500}),
        (lambda: gzip.compress(CSV * 100), {"file_bytes": 5000}),
        (
            lambda: zipped({f"{n}.gz": gzip.compress(CSV * 9) for n in range(9)}),
            {"archive_bytes": 9000},
        ),
        (
            lambda: zipped({f"{n}.docx": docx(" " * 3000) for n in range(4)}),
            {"archive_bytes": 9000},
        ),
        (
            lambda: zipped({f"{n}.zip": zipped({"a": "a", "b": "b"}) for n in range(3)}),
            {"archive_entries": 8},
        ),
        (lambda: bytes(mail(attachments={"a.csv": CSV})), {"grid_slots": 10}),
    ],
    ids=range(7),
)
def test_the_limits_hold_inside_containers(file, limits):
    with pytest.raises(LimitError, match=next(iter(limits))):
        gridwright.read(file(), limits=limits)


def test_a_method_that_cannot_be_bounded_is_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.csv", CSV)
    with pytest.raises(FormatError, match="unpack the archive first"):
        gridwright.read(tmp_path / "a.zip")


def test_a_mail_gives_its_body_and_then_its_attachments_but_not_its_logo():
    message = mail(page=PAGE, attachments={"März.xlsx": workbook(), "old.rtf": b"{\\rtf1 a}"})
    message.get_body().add_related(b"\x89PNG", "image", "png", cid="<logo>")
    document = gridwright.read(bytes(message))
    assert [table.member for table in document] == ["", "März.xlsx"]
    assert said(document) == [("doubt", "old.rtf")]


def test_each_message_of_a_mailbox():
    message = b"From a@example.org Sat Jan  3 10:00:00 2026\n" + bytes(mail(page=PAGE)) + b"\n"
    assert [table.member for table in gridwright.read(message * 2)] == ["message 1", "message 2"]


def test_a_saved_page_keeps_its_styles_and_its_address():
    page = PAGE.replace("<td>12<", '<td><span class="key">00</span><a href="boxes">12</a><')
    (table,) = gridwright.read(saved_page(page, ".key {display: none}"))
    assert (table.cells[6].text, table.cells[6].links) == ("12", ("https://example.org/a/boxes",))


def test_values_that_begin_like_a_quotation_keep_their_sign():
    rates = "Weight     Zone A    Zone B\n" + "".join(
        f"> {kilos} kg    {kilos}.50     {kilos}.90\n" for kilos in (10, 20, 30)
    )
    assert gridwright.read(bytes(mail(rates)))[0].rows()[0] == ["> 10 kg", "10.50", "10.90"]
