"""A page as an office scanner would give it: slightly turned, soft, noisy and compressed."""

from io import BytesIO
from random import Random

import numpy as np
import pypdfium2 as pdfium
from PIL import Image, ImageFilter


def scanned(rng: Random, page: pdfium.PdfPage, dpi: int | None = None) -> bytes:
    """An image-only PDF."""
    dpi = dpi or rng.choice([150, 200, 200, 300])
    image = page.render(scale=dpi / 72, grayscale=True).to_pil().convert("L")
    image = image.rotate(rng.uniform(-1.5, 1.5), Image.Resampling.BICUBIC, fillcolor=255)
    image = image.filter(ImageFilter.GaussianBlur(rng.uniform(0.3, 0.7) * dpi / 200))
    ink, paper = rng.uniform(10, 45), rng.uniform(228, 252)
    noise = np.random.default_rng(rng.getrandbits(32)).normal(
        0, rng.uniform(2, 9), image.size[::-1]
    )
    pixels = ink + np.asarray(image) * ((paper - ink) / 255) + noise
    output = BytesIO()
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(
        output, "PDF", resolution=dpi, quality=rng.randint(50, 80)
    )
    return output.getvalue()
