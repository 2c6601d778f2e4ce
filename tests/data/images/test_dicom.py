from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from pydicom import Dataset, FileMetaDataset, uid
from pydicom.encaps import encapsulate
from pydicom.pixels import get_decoder

from orderlearn.data.datasets.drawing import draw_face
from orderlearn.data.images.decode import Photo, UnreadableImage, decode
from tests.data.images.saving import saved

COLOUR = np.asarray(draw_face(40, "Male", "Asian", 0, 0).crop((0, 0, 128, 96)))
GREY = COLOUR[..., 1].copy()
DEEP = GREY.astype(np.uint16) * 16


def dataset(**tags):
    result = Dataset()
    result.update(tags)
    return result


def dicom(values, kind="MONOCHROME2", bits=12, syntax=None, frame=None, **tags):
    file = dataset(SOPClassUID=uid.SecondaryCaptureImageStorage)
    file.file_meta = FileMetaDataset()
    file.set_pixel_data(values, kind, bits)
    file.update(tags)
    if syntax:
        file.file_meta.TransferSyntaxUID = syntax
        file.PixelData = encapsulate([frame])
        file["PixelData"].VR = "OB"
    stream = BytesIO()
    file.save_as(stream, enforce_file_format=True)
    return stream.getvalue()


def error(data, twin=GREY):
    return abs(np.asarray(decode(data), int) - np.atleast_3d(twin)).max()


def test_stored_depths_read_as_their_twin():
    assert error(dicom(GREY, bits=8)) == error(dicom(DEEP, bits=16)) == 0
    assert error(dicom(COLOUR, "RGB", 8), COLOUR) == 0
    assert error(dicom(DEEP)) <= 1


def test_a_stated_depth_keeps_a_dark_image_dark():
    assert error(dicom(GREY.astype(np.uint16)), GREY / 16) <= 1


@pytest.mark.parametrize("window", [{}, {"WindowCenter": 2048, "WindowWidth": 4096}])
def test_monochrome1_is_inverted(window):
    assert error(dicom(4095 - DEEP, "MONOCHROME1", **window)) <= 1


@pytest.mark.parametrize("enhanced", [False, True])
def test_the_first_window_applies_after_the_rescale(enhanced):
    rescale = {"RescaleSlope": 2, "RescaleIntercept": -1024}
    window = {"WindowCenter": [32, 500], "WindowWidth": [512, 2000]}
    group = dataset(
        PixelValueTransformationSequence=[dataset(**rescale)],
        FrameVOILUTSequence=[dataset(**window)],
    )
    tags = {"SharedFunctionalGroupsSequence": [group]} if enhanced else rescale | window
    assert error(dicom(GREY.astype(np.int16) + 400, **tags)) <= 1


@pytest.mark.parametrize("bits", [8, 12])
def test_a_voi_lut_is_applied(bits):
    table = np.linspace(2**bits - 1, 0, 4096).round().astype("<u2")
    lut = Dataset()
    lut.add_new("LUTDescriptor", "US", [4096, 0, bits])
    lut.add_new("LUTData", "OW", table.tobytes())
    assert error(dicom(DEEP, VOILUTSequence=[lut]), 255 - GREY) <= 1


def test_further_frames_are_counted():
    data = dicom(np.stack([DEEP, DEEP * 0, DEEP * 0]))
    assert (Photo(data).pages, error(data) <= 1) == (3, True)


def test_pillow_decodes_compressed_pixels():
    frame = saved(Image.fromarray(DEEP), "JPEG2000", no_jp2=True)
    assert error(dicom(DEEP, bits=16, syntax=uid.JPEG2000Lossless, frame=frame)) == 0
    frame = saved(Image.fromarray(GREY), "JPEG", quality=100)
    assert error(dicom(GREY, bits=8, syntax=uid.JPEGBaseline8Bit, frame=frame)) <= 2


@pytest.mark.skipif(get_decoder(uid.JPEGLosslessSV1).is_available, reason="a decoder is installed")
@pytest.mark.parametrize("syntax", [uid.JPEGLosslessSV1, uid.JPEGExtended12Bit])
def test_a_missing_decoder_is_named(syntax):
    with pytest.raises(UnreadableImage, match=r"JPEG.*pip install"):
        decode(dicom(DEEP, syntax=syntax, frame=b"00"))


def test_the_pixel_limit_is_applied_to_the_header():
    with pytest.raises(UnreadableImage, match="limit of 300,000,000 pixels"):
        decode(dicom(DEEP, Rows=20_000, Columns=20_000))


def test_a_truncated_file_is_unreadable():
    with pytest.raises(UnreadableImage, match="damaged"):
        decode(dicom(DEEP)[:-5000])
