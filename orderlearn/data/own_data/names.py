"""Patterns for the usual names of columns, after `table.plain` has normalised them."""

import re

_PICTURE = r"(image|img|photo|picture)"
_NUMBERED = r"(u?id|no|nr|num|number|name|code)"

IMAGE = re.compile(rf"{_PICTURE}(id|url|name)?|{_PICTURE}?(file|filename|filepath|path)")
ID = re.compile(r"id|idcode|fileid|name")  # These name the image only if no other column does.
LABEL = re.compile(r"labels?|target")
LABEL_LIKE = re.compile(r"\w*((?<!im)age|grade|score|rating|level|severity|rank|class|choice)")
SUBJECT = re.compile(
    rf"(subject|subj|patient|person|case|participant|individual|identity){_NUMBERED}?|pid|mrn"
)
SPLIT = re.compile(r"(data)?split|set|subset|partition")

# These columns are about the labelling, not the image. Label Studio's export has most of them.
BOOKKEEPING = re.compile(
    rf"(annotation|annotator|rater|grader|reviewer|labell?er|worker){_NUMBERED}?"
    r"|(created|updated|completed)(at|by)|leadtime|agreement|notes?|comments?|remarks?|index|unnamed\d+"
)
