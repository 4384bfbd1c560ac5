"""Archives, mail, Markdown, text reports and encrypted workbooks, each to a checked frame.

A peer is the script that a user of pandas would write for the same file.
"""

import email.policy
import gzip
import io
import warnings
import zipfile
from email.message import EmailMessage
from functools import partial

import msoffcrypto
import pandas
from markdown_it import MarkdownIt
from msoffcrypto.format.ooxml import OOXMLFile

import gridwright
from benchmarks.speed_records import orders
from benchmarks.timing import compare, corpus_folder

PASSWORD = "open"


def as_gzip(frame):
    return gzip.compress(frame.to_csv(index=False).encode(), 1)


def as_zip(frame):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("orders.csv", frame.to_csv(index=False))
    return data.getvalue()


def as_mail(frame):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = "shop@example.org", "books@example.org", "Orders"
    mail.set_content(frame.to_html(index=False), "html")
    return bytes(mail)


def as_markdown(frame):
    return frame.to_markdown(index=False).encode()


def as_report(frame):
    return frame.to_markdown(index=False, tablefmt="plain").encode()


def as_encrypted(frame):
    frame.to_excel(book := io.BytesIO(), index=False)
    OOXMLFile(book).encrypt(PASSWORD, locked := io.BytesIO())
    return locked.getvalue()


def from_mail(file):
    html = email.message_from_binary_file(file, policy=email.policy.default).get_content()
    return pandas.read_html(io.StringIO(html))


def from_markdown(file):
    return pandas.read_html(io.StringIO(MarkdownIt().enable("table").render(file.read().decode())))


def from_encrypted(file):
    locked = msoffcrypto.OfficeFile(file)
    locked.load_key(PASSWORD)
    locked.decrypt(book := io.BytesIO())
    return pandas.read_excel(book, engine="calamine")


FORMATS = {
    "CSV in gzip": (as_gzip, "read_csv", partial(pandas.read_csv, compression="gzip")),
    "CSV in zip": (as_zip, "read_csv", partial(pandas.read_csv, compression="zip")),
    "Mail": (as_mail, "email, read_html", from_mail),
    "Markdown": (as_markdown, "markdown-it, read_html", from_markdown),
    "Text report": (as_report, "read_fwf", pandas.read_fwf),
    "Encrypted XLSX": (as_encrypted, "msoffcrypto, calamine", from_encrypted),
}


def race(title, frame, write, peer_name, peer):
    def ours():
        return gridwright.read(data, **password)[0].to_pandas()

    data, password = write(frame), {"password": PASSWORD} if write is as_encrypted else {}
    assert len(ours()) == len(frame)
    compare(f"{title}, {len(frame):,}×10", ours, peer_name, lambda: peer(io.BytesIO(data)))


def main():
    corpus_folder(__doc__)
    warnings.simplefilter("ignore", gridwright.ReviewWarning)
    for count in 20, 3000:
        frame = pandas.json_normalize(orders(count))
        for title, job in FORMATS.items():
            race(title, frame, *job)


if __name__ == "__main__":
    main()
