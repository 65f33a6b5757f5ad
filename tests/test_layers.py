"""Imports run one way, down the table in docs/architecture.md."""

import ast
import re
import sys
import tomllib
from functools import cache
from importlib.metadata import packages_distributions, version
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
MANUAL = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
TABLE = MANUAL.split("## Layers")[1].split("\n## ")[0]
DEPTH = {
    part: depth
    for depth, row in enumerate(re.findall(r"^\| (`.*?) \|", TABLE, flags=re.M))
    for part in re.findall(r"`(\w+)", row)
}


@cache
def imports():
    """Return each file of the package with each name that it imports, in functions too."""
    found = []
    for path in (ROOT / "svmlab").rglob("*.py"):
        file = path.relative_to(ROOT / "svmlab").as_posix()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom) and not file.startswith("__"):
                assert not getattr(node, "level", 0), f"{path} has a relative import"
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                found += [(file, (prefix + name.name).split(".")) for name in node.names]
    return found


def part_of(file):
    return file.split("/")[0].removesuffix(".py")


def files_that_import(*libraries):
    return {file for file, name in imports() if name[0] in libraries}


def parts_that_import(*libraries):
    return set(map(part_of, files_that_import(*libraries)))


def test_the_table_lists_every_part():
    parts = {path.stem for path in (ROOT / "svmlab").iterdir() if path.suffix in ("", ".py")}
    assert {part for part in parts if not part.startswith((".", "__"))} == set(DEPTH)


def test_imports_run_downwards():
    own = [(part_of(file), name[1]) for file, name in imports() if name[0] == "svmlab" and name[1:]]
    inner = {(part, other) for part, other in own if other != part}
    assert ("models", "solvers") in inner
    assert {(part, other) for part, other in inner if DEPTH[other] <= DEPTH[part]} == set()


def test_each_outside_library_stays_in_its_place():
    assert parts_that_import("anywidget", "ipywidgets") == {"explore"}
    assert parts_that_import("matplotlib") == {"explore", "plots"}
    assert files_that_import("cvxopt") == {"_support/cvxopt_calls.py"}
    assert files_that_import("numba") == {
        "solvers/steps.py",
        "solvers/large/compiling.py",
        "solvers/large/compiled/options.py",
    }
    assert not [name for _, name in imports() if name[:2] == ["sklearn", "svm"]]


def test_the_certificate_shares_no_code_with_the_solvers():
    own = {".".join(name[:3]) for file, name in imports() if file == "certificate.py"}
    assert {name for name in own if name.startswith("svmlab")} == {"svmlab._support.arrays"}


def test_the_top_of_the_package_has_at_most_eight_files():
    assert len([path for path in (ROOT / "svmlab").iterdir() if path.is_file()]) <= 8


def test_what_is_imported_is_declared_and_the_reverse():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    requirements = project["dependencies"] + extras["hub"] + extras["marking"]
    declared = {canonicalize_name(Requirement(line).name) for line in requirements}
    distributions = packages_distributions()
    modules = {name[0] for _, name in imports()} - {"svmlab", *sys.stdlib_module_names}
    imported = {canonicalize_name(distributions[module][0]) for module in modules}
    assert imported <= declared
    # The lessons use these, or they are run, or their files are served.
    assert declared - imported <= {
        "ipykernel",
        "nbval",
        "sphinx-mathjax-offline",
        "sphinx-revealjs",
    }


def test_the_citation_has_the_packages_version():
    assert f"version: {version('svmlab')}\n" in (ROOT / "CITATION.cff").read_text(encoding="utf-8")
