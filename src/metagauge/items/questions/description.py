"""How each question file was read, for the user to check before paying."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable

from metagauge.core.study import StudySettings
from metagauge.items.questions.settings import QuestionFile
from metagauge.items.settings import ItemSettings


def describe_files(studies: Iterable[StudySettings], seed: int) -> list[str]:
    """A paragraph for each file that these studies ask."""
    files = (file for each in studies if isinstance(each, ItemSettings) for file in each.questions)
    return [describe_file(file, seed) for file in dict.fromkeys(files)]


def describe_file(file: QuestionFile, seed: int) -> str:
    # These import pandas, which a plan without question files does without.
    from metagauge.files.table import listed
    from metagauge.items.question_file import read_question_file

    reading = read_question_file(file, seed)
    first, layout = reading.items[0], reading.layout
    forms = Counter("with options" if item.options else "short answer" for item in reading.items)
    used = (f"{role} from {listed(map(repr, names), 26)}" for role, names in layout.roles.items())
    key = first.key
    if first.options:
        key += f". {first.options[first.letters.index(key)]}"
    elif first.aliases:
        key += f" (also right: {listed(first.aliases)})"
    lines = [
        f"{file.path}, as the dataset {file.dataset}",
        f"  Questions: {', '.join(f'{count:,} {form}' for form, count in forms.items())}",
        f"  Columns used: {'; '.join(used)}",
        f"  Columns unused: {listed(layout.unused, 100) or 'none'}",
        *(f"  {note}" for note in reading.notes),
        "  First question, as the model will see it:",
        textwrap.indent(first.text, "    "),
        f"  Key: {key}",
    ]
    # Text from a file must not steer the terminal.
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", " ", "\n".join(lines))
