"""A runaway reply is read in part, since reading takes about a second for each megabyte."""

LONGEST_READ = 200_000
"""Characters, outside reasoning. That is about three times the default `max_tokens`."""
END = 20_000
AROUND = 2_000
LABELS = ("answer", "confidence", "decision")


def abridged(text: str) -> str:
    """The start, the end, and what surrounds the last mention of each label, which is the one
    that counts."""
    if len(text) <= LONGEST_READ:
        return text
    spans = [(0, END), (len(text) - END, len(text))]
    for label in LABELS:
        last = max(text.rfind(form) for form in (label, label.title(), label.upper()))
        spans.append((max(0, last - AROUND), last + AROUND))
    kept: list[list[int]] = []
    for start, stop in sorted(spans):
        if kept and start <= kept[-1][1]:
            kept[-1][1] = max(kept[-1][1], stop)
        else:
            kept.append([start, stop])
    return "\n\n".join(_whole_lines(text, start, stop) for start, stop in kept)


def _whole_lines(text: str, start: int, stop: int) -> str:
    """A cut could turn 70 into 7, so the line that it falls in goes, unless that is very long."""
    if start and (line := text.find("\n", start, start + AROUND // 2)) >= 0:
        start = line
    if stop < len(text) and (line := text.rfind("\n", stop - AROUND // 2, stop)) >= 0:
        stop = line
    return text[start:stop]
