"""What became of an image."""

from enum import StrEnum


class Status(StrEnum):
    OK = "ok"
    NO_FACE = "no_face"
    UNREADABLE = "unreadable"
    UNFAMILIAR = "unfamiliar"
