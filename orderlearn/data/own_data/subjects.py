"""Cleaning the subject column, whose ids may vary in case or be typed once for several rows."""

from itertools import groupby

from orderlearn.core.errors import some
from orderlearn.data.own_data.entries import Entry, composed, folded
from orderlearn.data.own_data.values import is_blank

MIN_BLOCKS = 3


def clean_subjects(entries: list[Entry]) -> tuple[list[Entry], list[str]]:
    """Give each subject one spelling and fill in blanks. Return the entries and notes on this."""
    if not any(entry.subject for entry in entries):
        return entries, []
    first: dict[str, str] = {}
    spelling = {
        typed: "" if is_blank(typed) else first.setdefault(folded(typed), composed(typed))
        for typed in dict.fromkeys(entry.subject for entry in entries)
    }
    notes = []
    if merged := [f"{a!r} and {b!r}" for b, a in spelling.items() if a and a != composed(b)]:
        notes.append(
            f"Subjects that differ only in case or spacing count as one: {some(merged, 3)}"
        )
    subjects = [spelling[entry.subject] for entry in entries]
    filled = _filled_down(entries, subjects)
    if taken := [
        e.place for e, old, new in zip(entries, subjects, filled, strict=True) if old != new
    ]:
        notes.append(
            f"{len(taken):,} blank subjects follow a block of one subject's rows, and are kept"
            f" with it: {some(taken, 10)}"
        )
    settled = [entry._replace(subject=new) for entry, new in zip(entries, filled, strict=True)]
    if first and (blank := [e.place for e in settled if e.file and e.label and not e.subject]):
        notes.append(
            f"{len(blank):,} rows have no subject, so each counts as a subject of its own:"
            f" {some(blank, 10)}. If they show a listed subject, fill it in, or the errors will"
            " look too low"
        )
    return settled, notes


def _filled_down(entries: list[Entry], subjects: list[str]) -> list[str]:
    """Fill each blank subject from the row above, if the table was typed subject by subject.

    Such a table has each subject in one block, and most blocks end in empty cells. If the guess is
    wrong, some unrelated images stay in the same split, which does no harm.
    """
    blocks = [subject for subject, _ in groupby(filter(None, subjects))]
    if len(blocks) < MIN_BLOCKS or len(blocks) > len(set(blocks)):
        return subjects
    followers: dict[str, list[int]] = {subject: [] for subject in blocks}
    above = None
    for i, entry in enumerate(entries):
        if entry.subject:
            above = i if subjects[i] else None  # "NA" says that the subject is unknown.
        elif above is not None and entry.split in ("", entries[above].split):
            followers[subjects[above]].append(i)
    if 2 * sum(map(bool, followers.values())) <= len(blocks):
        return subjects
    # A long run of blanks at the end is more likely a second source that has no subjects.
    if len(followers[blocks[-1]]) > 2 * max(len(followers[block]) for block in blocks[:-1]):
        del followers[blocks[-1]]
    taken = {i: subject for subject, rows in followers.items() for i in rows}
    return [taken.get(i, subject) for i, subject in enumerate(subjects)]
