"""CPU time for a scanned page, beside img2table with rapidocr. Both use the same models.

Install img2table last: it needs OpenCV's contrib build, which has to overwrite the plain one.
"""

import os
from pathlib import Path

import gridwright
from benchmarks.timing import corpus_folder, cpu_seconds, report

EXAMPLE = Path(__file__).parent.parent / "examples" / "scanned-invoice.jpg"
EVERY = 6  # of the corpus's pages, since the peer needs minutes for them all


def peer_reader():
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import cv2
    from img2table.document import Image
    from img2table.ocr import RapidOCR
    from rapidocr import LangRec

    # One thread, as ours has: idle threads spin, which would count against the peer.
    cv2.setNumThreads(1)
    ocr = RapidOCR(
        {
            "Rec.lang_type": LangRec.CH,  # the bundled model, which reads Latin too
            "Global.log_level": "error",
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        }
    )
    return lambda page: Image(str(page), detect_rotation=True).extract_tables(
        ocr=ocr, borderless_tables=True
    )


def main():
    corpus = corpus_folder(__doc__)
    pages = sorted((corpus / "icdar2013-scan").glob("*.jpg"))[::EVERY] if corpus else [EXAMPLE]
    readers = lambda page: [table.cells for table in gridwright.read(page)], peer_reader()
    for read in readers:  # loading the models is not timed
        read(pages[0])
    times = []
    for page in pages:
        times.append([cpu_seconds(lambda read=read, page=page: read(page)) for read in readers])
        report(page.name, times[-1][0], "img2table + rapidocr", times[-1][1])
    ours, theirs = (sum(column) / len(pages) for column in zip(*times, strict=True))
    report(f"mean of {len(pages)} pages", ours, "img2table + rapidocr", theirs)


if __name__ == "__main__":
    main()
