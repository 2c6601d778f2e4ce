"""Read a DICOM image as a viewer shows it."""

from io import BytesIO

import numpy as np
import pydicom
from PIL import Image
from pydicom import Dataset, pixels

from orderlearn.data.images.depth import scaled, to_eight_bits
from orderlearn.data.images.errors import UnreadableImage, check_size, pixel_limit


def read_dicom(data: bytes) -> tuple[Image.Image, int]:
    """Return the first frame in 8 bits, and the number of frames."""
    dataset = pydicom.dcmread(BytesIO(data))
    if "Rows" not in dataset:
        raise UnreadableImage("a DICOM file without an image")
    check_size(dataset.Columns, dataset.Rows)
    values = _first_frame(dataset)
    kind = dataset.PhotometricInterpretation
    if kind == "PALETTE COLOR":
        shown = to_eight_bits(pixels.apply_color_lut(values, dataset))
    elif values.ndim == 3:
        shown = _without_window(values, dataset)
    else:
        shown = _grey(values, dataset)
    frames = int(dataset.get("NumberOfFrames") or 1)
    return Image.fromarray(255 - shown if kind == "MONOCHROME1" else shown), frames


def _first_frame(dataset: Dataset) -> np.ndarray:
    syntax = dataset.file_meta.TransferSyntaxUID
    try:
        decoder = pixels.get_decoder(syntax)
    except NotImplementedError:
        raise UnreadableImage(f"DICOM stored as {syntax.name}, which cannot be read") from None
    # Pillow counts as a decoder of extended JPEG, but reads only its 8-bit form.
    plugins = set(decoder.available_plugins)
    if syntax == pydicom.uid.JPEGExtended12Bit and dataset.BitsStored > 8:
        plugins.discard("pillow")
    if syntax.is_compressed and not plugins:
        raise UnreadableImage(f"DICOM stored as {syntax.name}: pip install 'pylibjpeg[all]'")
    with pixel_limit():
        return pixels.pixel_array(dataset, index=0)


def _grey(stored: np.ndarray, dataset: Dataset) -> np.ndarray:
    """Apply the rescale and then the first VOI LUT or window (DICOM PS3.3, section C.11)."""
    values = pixels.apply_modality_lut(stored, _group(dataset, "PixelValueTransformationSequence"))
    voi = _group(dataset, "FrameVOILUTSequence")
    if voi.get("VOILUTSequence"):
        entries, first, bits = voi.VOILUTSequence[0].LUTDescriptor
        # pydicom indexes an 8-bit table with 8 bits, so ask it for the table's 16-bit form.
        voi.VOILUTSequence[0].LUTDescriptor = [entries, first, 16]
        inputs = values.clip(None, np.int64(first + (entries or 2**16) - 1)).round().astype(int)
        voi.file_meta = dataset.file_meta
        return scaled(pixels.apply_voi(inputs, voi), 0, 2**bits - 1)
    if voi.get("WindowCenter") is not None and voi.get("WindowWidth"):
        return _windowed(values, voi)
    return (
        _without_window(stored, dataset)
        if np.array_equal(values, stored)
        else to_eight_bits(values)
    )


def _windowed(values: np.ndarray, voi: Dataset) -> np.ndarray:
    # pydicom maps the window to the range of the stored values, so describe an 8-bit image.
    window = Dataset()
    window.PhotometricInterpretation = "MONOCHROME2"
    window.BitsStored, window.PixelRepresentation = 8, 0
    window.WindowCenter, window.WindowWidth = voi.WindowCenter, voi.WindowWidth
    window.VOILUTFunction = voi.get("VOILUTFunction") or "LINEAR"
    return scaled(pixels.apply_windowing(values, window), 0, 255)


def _without_window(stored: np.ndarray, dataset: Dataset) -> np.ndarray:
    """Trust a stated depth below 16 bits. Many files state 16 whatever they hold."""
    if stored.dtype.kind == "u" and dataset.BitsStored < 16:
        return scaled(stored, 0, 2**dataset.BitsStored - 1)
    return to_eight_bits(stored)


def _group(dataset: Dataset, name: str) -> Dataset:
    """Enhanced multi-frame files keep their settings in functional groups."""
    for groups in ("PerFrameFunctionalGroupsSequence", "SharedFunctionalGroupsSequence"):
        if dataset.get(groups) and dataset[groups][0].get(name):
            return dataset[groups][0][name][0]
    return dataset
