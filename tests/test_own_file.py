"""Lesson 14's last section, run by itself on files such as a student brings."""

import joblib
import nbformat
import numpy as np
import openpyxl
import pandas as pd
import pytest

from svmlab import course

CELLS = nbformat.read(course.lessons()[14], 4).cells
SETTINGS, *STEPS = [
    cell.source
    for cell in CELLS[[cell.id for cell in CELLS].index("c55") :]
    if cell.cell_type == "code"
]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    size, colour = rng.normal(size=60), rng.choice(["red", "blue", "7"], 60)
    table = pd.DataFrame({"size": 1000 * size, "colour": colour}).mask(rng.random((60, 2)) < 0.1)
    table.assign(kind=np.where(size > 0, "=big", "-small")).to_csv("kinds.csv", index=False)
    table.assign(price=5e4 * size).to_csv("prices.csv", index=False)
    (tmp_path / "new.csv").write_text("Colour;note;size\n7;a;1500,5\n8;b;-1400\n;c;\n")


def run(**settings):
    names = {}
    exec(SETTINGS, names)
    names |= {"options": {"categories": ["colour"]}} | settings
    for step in STEPS:
        exec(step, names)
    return names


def test_from_a_file_to_predictions_that_stay_text(capsys):
    names = run(path="kinds.csv", target="kind", new_path="new.csv")
    said = capsys.readouterr().out
    for part in "kinds.csv: predicting kind", "Balanced accuracy on 18", "baseline 0.50", "C = ":
        assert part in said
    assert "New in 'colour': ['8']" in said
    head, *rows = openpyxl.load_workbook("new-predictions.xlsx").active.rows
    assert [cell.value for cell in head] == ["row", "size", "colour", "predicted kind"]
    assert [row[0].value for row in rows] == [2, 3, 4]
    assert [(row[-1].value, row[-1].data_type) for row in rows[:2]] == [
        ("=big", "s"),
        ("-small", "s"),
    ]
    assert joblib.load("kinds-model.joblib").predict(names["new"])[0] == "=big"

    names["path"] = "misspelt.csv"
    exec(STEPS[0], names)
    with pytest.raises(FileNotFoundError):
        exec(STEPS[1], names)
    for step in STEPS[-2:]:
        with pytest.raises(ValueError, match="Mend the"):
            exec(step, names)


def test_no_header_numbered_categories_and_wrong_units(tmp_path, capsys):
    rows = [f"{'ab'[k % 2]},{k % 2 + 1}.0,{k % 7}.5" for k in range(30)]
    (tmp_path / "bare.csv").write_text("\n".join(rows))
    (tmp_path / "new.csv").write_text("1,3.5\n2,2.5\n2,3500\n")
    options = {"header": False, "categories": [1]}
    names = run(path="bare.csv", target=0, options=options, new_path="new.csv")
    assert list(names["new"].iloc[:2, -1]) == ["a", "b"]
    said = capsys.readouterr().out
    assert "far from the training data: 1. The first is row 3." in said
    assert "New in" not in said


def test_a_quantity(capsys):
    with pytest.raises(ValueError, match="numeric_target = True"):
        run(path="prices.csv", target="price")
    names = run(path="prices.csv", target="price", numeric_target=True, new_path="new.csv")
    assert "R² on 18 test rows" in capsys.readouterr().out
    assert names["new"]["predicted price"][2] == pytest.approx(75_000, rel=0.25)
