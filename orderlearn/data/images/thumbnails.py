"""Pictures for a browser, which cannot show every kind of file that orderlearn reads."""

from io import BytesIO
from pathlib import Path

from orderlearn.data.images.decode import decode
from orderlearn.data.images.errors import UnreadableImage


def thumbnail(path: Path, side: int, quality: int = 85) -> bytes:
    """Return a JPEG whose longer side is at most `side`, or nothing if the file is unreadable."""
    try:
        image = decode(path.read_bytes(), side)
    except (OSError, UnreadableImage):
        return b""
    image.thumbnail((side, side))
    image.save(stream := BytesIO(), "JPEG", quality=quality, optimize=True, comment=b"")
    return stream.getvalue()
