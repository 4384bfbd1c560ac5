"""Copy a set of PDFs, with its truth, as 200-dpi scans or as phone photos.

python -m benchmarks.degrade scan SET OUT, then score OUT as any other set.
"""

import argparse
import shutil
from io import BytesIO
from pathlib import Path
from random import Random

import cv2
import numpy as np
import pypdfium2 as pdfium
from PIL import Image

from generator.scans import scanned

PHOTO_SIDE = 3000  # pixels, along the longer edge


def photographed(rng: Random, page: pdfium.PdfPage) -> bytes:
    """An image-only PDF of the page on a desk: in perspective, curled, and partly in shadow."""
    paper = page.render(scale=PHOTO_SIDE / max(page.get_size()), grayscale=True).to_numpy()
    size = np.float32(paper.shape[1::-1])
    places = np.dstack(np.meshgrid(*(np.arange(side, dtype=np.float32) for side in size))) / size
    corners = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)])
    seen = corners + (1 - 2 * corners) * [[rng.uniform(0.01, 0.09) for _ in "xy"] for _ in corners]
    view = cv2.getPerspectiveTransform(np.float32(seen), corners)
    x, y = cv2.split(cv2.perspectiveTransform(places, view))
    lift = rng.uniform(-0.015, 0.015) * np.sin(np.pi * x) + rng.uniform(-0.02, 0.02) * (1 - x) ** 4
    y += lift * (y - rng.uniform(-0.5, 0.5))
    desk = rng.uniform(50, 170)
    tones = cv2.remap(paper, x * size[0], y * size[1], cv2.INTER_LINEAR, borderValue=desk)
    slope, shadow = (
        (places - 0.5) @ np.float32([np.cos(angle), np.sin(angle)])
        for angle in (rng.uniform(0, 2 * np.pi), rng.uniform(0, 2 * np.pi))
    )
    shadow = (1 + np.tanh((shadow - rng.uniform(0, 0.3)) / rng.uniform(0.01, 0.08))) / 2
    light = (rng.uniform(0.7, 0.85) + 0.2 * slope) * (1 - rng.uniform(0.2, 0.45) * shadow)
    pixels = cv2.GaussianBlur((30 + tones * np.float32(0.88)) * light, None, rng.uniform(0.7, 1.3))
    pixels += np.random.default_rng(rng.getrandbits(32)).normal(0, rng.uniform(2, 5), pixels.shape)
    output = BytesIO()
    picture = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    picture.save(output, "PDF", resolution=250, quality=85)
    return output.getvalue()


DEGRADERS = {"scan": lambda rng, page: scanned(rng, page, dpi=200), "photo": photographed}


def degrade(source: Path, kind: str, out: Path) -> None:
    rng, copy = Random(source.name), pdfium.PdfDocument.new()
    for page in pdfium.PdfDocument(source):
        copy.import_pages(pdfium.PdfDocument(DEGRADERS[kind](rng, page)))
    out.mkdir(parents=True, exist_ok=True)
    copy.save(out / source.name)
    shutil.copyfile(source.with_suffix(".truth.json"), out / f"{source.stem}.truth.json")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=DEGRADERS)
    parser.add_argument("set", type=Path, help="a folder of DOC.pdf and DOC.truth.json")
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    for truth in sorted(args.set.glob("*.truth.json")):
        degrade(truth.with_suffix("").with_suffix(".pdf"), args.kind, args.out)


if __name__ == "__main__":
    main()
