import csv
import io

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from metagauge.errors import UserError
from metagauge.files import table_rows, text_file
from metagauge.files.table_file import read_table

NAMES = ("name", "score", "right")
CLEAN = "name,score,right\nZoë,0.5,1\nNA,12,0\n"
RECORDS = '{"name": "Zoë", "score": 0.5, "right": true}\n{"name": "NA", "score": 12, "right": 0}'
EXPECTED = (["Zoë", "NA"], [0.5, 12], [1, 0])


def cells(path):
    table = read_table(path, NAMES)
    name, score, right = map(table.require, NAMES)
    return table.text(name).tolist(), table.numbers(score).tolist(), table.truths(right).tolist()


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(",", "\t").encode(),
        CLEAN.replace("\n", ",,\n").encode(),
        "sep=;\nNAME; Score (%);Right?\nZoë;0,5 %;WAHR\nNA;12%;no".encode(),
        f"Scores, in full\nName:,x\n\n{CLEAN},,\nTotal,12.5,1\nSaved on Monday\n".encode(),
        b'name,score,right\n"Zo\xc3\xab" , 0.5 ,yes\nname,score,right\n# so, far\nNA,1.2E+1,F\n',
        RECORDS.encode(),
        f"```csv\n{CLEAN}```\n".replace("12", "\uff11\uff12\xa0").replace("ë", "ë\0").encode(),
        f"[{RECORDS.replace(chr(10), ',')}]".encode("utf-16"),
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    path = tmp_path / "table.txt"
    path.write_bytes(content)
    assert cells(path) == EXPECTED


def test_workbooks_and_parquet(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["About this study"])
    sheet = workbook.create_sheet("data")
    for row in (["Title"], [], NAMES, ["Zoë", 0.5, True], ["NA", 0.12, False]):
        sheet.append([None, *row])
    sheet["C5"].number_format = "0%"
    workbook.save(tmp_path / "t.xlsx")
    assert cells(tmp_path / "t.xlsx") == EXPECTED
    pd.DataFrame(dict(zip(NAMES, EXPECTED, strict=True))).to_parquet(tmp_path / "t.parquet")
    assert cells(tmp_path / "t.parquet") == EXPECTED
    workbook.copy_worksheet(sheet)
    workbook.save(tmp_path / "t.xlsx")
    with pytest.raises(UserError, match="several sheets"):
        cells(tmp_path / "t.xlsx")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"name,score,right\n", "no rows"),
        (b"name,scor,right\na,1,1", "no column 'score'.*Did you mean 'scor'"),
        (b"name,score,score,right\na,1,2,1", "2 columns named score"),
        (b"name,score,right\n\na,high,1", "row 3, column 'score': 'high' is not"),
        (b'name,score,right\na,"1,234",1', "'1,234' is not a plain number"),
        (b"name,score,right\na,inf,1", "'inf' is not"),
        (b"name,score,right\na,1,0.5", "'0.5' is not true or false"),
        (b"name,score,right\na,0,5,1", "row 2: 4 cells"),
        (b'name,score,right\n"a,1,1\nb,1,1\n"c",1,1', "row 2: a quoted value"),
        (b'{"name": 1}\n{"name": ', "line 2.*not valid JSON"),
        (b'{"name": 1}\n[1]', "line 2: expected a JSON object"),
        (b'{"a":' * 100_000, "too deep"),
        (b"PAR1 cut", "not a readable Parquet"),
        (b"PK\x03\x04 cut", "damaged"),
        (b"\x1f\x8b\x08\x00 packed data", "not a text file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faults_are_named(tmp_path, content, message):
    path = tmp_path / "table.csv"
    path.write_bytes(content)
    with pytest.raises(UserError, match=f"table.csv.*{message}"):
        cells(path)


def test_limits(tmp_path, monkeypatch):
    path = tmp_path / "table.csv"
    path.write_text(CLEAN + "a,1,1\n" * 200, encoding="utf-8")
    monkeypatch.setattr(table_rows, "MOST_ROWS", 100)
    with pytest.raises(UserError, match="more than 100 rows"):
        read_table(path)
    monkeypatch.setattr(text_file, "MOST_BYTES", 100)
    with pytest.raises(UserError, match="the limit is"):
        read_table(path)


@given(
    st.lists(st.text('ab,;\t|"\n é', max_size=8).map(str.strip), min_size=1, max_size=5),
    st.sampled_from(",;\t|"),
)
def test_any_text_survives_any_separator(tmp_path_factory, names, separator):
    content = io.StringIO()
    csv.writer(content, delimiter=separator).writerows([NAMES, *((n, 1, 0) for n in names)])
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(content.getvalue().encode())
    assert cells(path)[0] == names


def test_a_point_among_decimal_commas_is_not_taken_for_a_decimal_point(tmp_path):
    path = tmp_path / "scores.csv"
    path.write_text("model;elo\na;971,5\nb;1.200\n")
    with pytest.raises(UserError, match=r"row 3, column 'elo': '1\.200' is not a plain number"):
        read_table(path, ("model", "elo")).numbers("elo")


@given(
    st.lists(st.text("a1√≤²✓€é以Ж$\\{^", min_size=1, max_size=4), min_size=1, max_size=5),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
def test_symbols_are_not_taken_for_another_encoding(tmp_path_factory, names, encoding):
    path = tmp_path_factory.getbasetemp() / "symbols.csv"
    path.write_text("name,score,right\n" + "".join(f"{n},1,0\n" for n in names), encoding)
    assert cells(path)[0] == names
