"""Find the faces of a photo that may be sideways or upside down with no EXIF data to say so."""

from orderlearn.data.faces.detect import Face, detect, score_upside_down, smallest_face
from orderlearn.data.images.decode import Photo

# An upside-down face can be detected with upright landmarks. They fit it badly, so after alignment
# it usually scores below SURE, and hardly ever reaches CERTAIN.
SURE, CERTAIN = 0.99, 0.999
SIDEWAYS = 60  # A face that tilts by more degrees than this suggests a turned photo.
TURNED_PASSES = 2  # The finest pass costs far more than the others, so turned photos skip it.


def find_upright(photo: Photo) -> tuple[Photo, list[Face]]:
    """Return the photo, turned if need be, and its faces, largest first.

    The photo is searched as it is first, so a clear upright face costs no extra time.
    """
    faces = detect(photo)
    if faces and _is_upright(photo, faces[0]):
        return photo, faces
    for step in range(TURNED_PASSES):
        best, score = None, SURE
        for degrees in (90, 180, 270):
            turned = photo.turned(degrees)
            found = detect(turned, slice(step, step + 1))
            if found and found[0].score >= score and _replaces(found[0], faces):
                best, score = (turned, found), found[0].score
        if best:
            return best
        if faces and faces[0].side >= smallest_face(photo.size, step):
            break  # Finer passes find only faces that are smaller than the one already found.
    return photo, faces


def _is_upright(photo: Photo, face: Face) -> bool:
    if face.tilt > SIDEWAYS or face.score < SURE:
        return False
    return face.score >= CERTAIN or face.score > score_upside_down(photo, face)


def _replaces(face: Face, others: list[Face]) -> bool:
    """Check that a face in the rotated photo is upright, better and not in the background."""
    return face.tilt <= 45 and all(
        face.side > other.side / 2 and (face.score > other.score or other.tilt > SIDEWAYS)
        for other in others[:1]
    )
