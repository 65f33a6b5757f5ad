import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from classes import Course

from svmlab.classroom.marking import running
from svmlab.classroom.marking.contained import Contained


@pytest.fixture(scope="session")
def first_course(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("course")).set_homework()


@pytest.fixture
def course(first_course, tmp_path, monkeypatch):
    """Return a course whose homework is handed out. It is marked without starting a process."""
    monkeypatch.setattr(running, "ProcessPoolExecutor", lambda _jobs, **_: ThreadPoolExecutor(1))
    shutil.copytree(first_course.folder, tmp_path, dirs_exist_ok=True)
    return Course(tmp_path)


@pytest.fixture
def no_kernels(monkeypatch):
    monkeypatch.setattr(Contained, "preprocess", lambda _, notebook, where: (notebook, where))
