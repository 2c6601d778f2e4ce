"""The outcome of reading an image, as the column `status` reports it."""

from enum import StrEnum


class Status(StrEnum):
    OK = "ok"
    NO_FACE = "no_face"
    UNREADABLE = "unreadable"
    UNFAMILIAR = "unfamiliar"
