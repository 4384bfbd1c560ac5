"""The pages of an image file, as a viewer shows them. Cell boxes refer to these pixels."""

import io
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image, ImageOps, UnidentifiedImageError

from gridwright.core.content import Content
from gridwright.core.findings import counted
from gridwright.errors import FormatError, OptionError
from gridwright.options import Options

_FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP", "AVIF", "HEIF")  # the last by a plugin
_DAMAGE = (
    OSError,
    EOFError,
    SyntaxError,
    ValueError,
    TypeError,
    KeyError,
    RuntimeError,
    struct.error,
)
_NEW_SUBFILE_TYPE, _REDUCED_OR_MASK = 254, 0b101
_LOCK = threading.Lock()


def page_picture(content: Content, number: int, options: Options) -> Image.Image:
    return ImageFile(content).picture(number, options)


class ImageFile:
    def __init__(self, content: Content) -> None:
        self.name = content.name or "the image"
        with self._decoding():
            Image.init()
            formats = [name for name in _FORMATS if name in Image.OPEN]
            self.image = Image.open(io.BytesIO(content.data), formats=formats)
            self.frames = list(self._page_frames())

    def __len__(self) -> int:
        return len(self.frames)

    def picture(self, number: int, options: Options) -> Image.Image:
        """One page, numbered from 1, in grey or RGB."""
        if not 1 <= number <= len(self):
            raise OptionError(f"{self.name} has {counted(len(self), 'page')}, so no page {number}")
        with self._decoding():
            self.image.seek(self.frames[number - 1])
            options.limits.check("pixels", self.image.width * self.image.height)
            return _on_white(ImageOps.exif_transpose(self.image))

    def _page_frames(self) -> Iterator[int]:
        """Only a TIFF has pages. Other formats' frames are an animation, or a phone's depth map."""
        yield 0
        if self.image.format == "TIFF":
            for frame in range(1, getattr(self.image, "n_frames", 1)):
                self.image.seek(frame)
                if not self.image.getexif().get(_NEW_SUBFILE_TYPE, 0) & _REDUCED_OR_MASK:
                    yield frame

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            with (
                _without_pillows_limit(),
                warnings.catch_warnings(action="ignore", category=UserWarning),
            ):
                yield
        except UnidentifiedImageError as error:
            raise FormatError(f"{self.name} is a damaged image") from error
        except _DAMAGE as error:
            raise FormatError(f"{self.name} is a damaged image: {error}") from error


@contextmanager
def _without_pillows_limit() -> Iterator[None]:
    """It is global, and would refuse a picture that is within the `pixels` limit."""
    with _LOCK:
        limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
        try:
            yield
        finally:
            Image.MAX_IMAGE_PIXELS = limit


def _on_white(picture: Image.Image) -> Image.Image:
    if picture.mode[0] in "IF":  # 16 bits or more, which `convert` would clip
        picture = picture.convert("F")
        _, brightest = picture.getextrema()
        factor = 255 / (brightest or 1)  # type: ignore[operator]
        return picture.point(lambda value: value * factor).convert("L")
    if picture.has_transparency_data:
        white = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(white, picture.convert("RGBA"))
    return picture.convert("L" if picture.mode in ("1", "L") else "RGB")
