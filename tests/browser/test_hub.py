"""A real JupyterHub on the loopback address, with two students."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import hubs
import nbformat
import psutil
import pytest
from classes import SMALL_HOMEWORK, notebook_of, save, table
from driving import drag, handles, menu, open_deck, present, readout, until, wait_for_kernel
from editions import files_in, replace, text_of, write
from playwright.sync_api import expect

from svmlab._support import course, record
from svmlab.classroom.cli import main
from svmlab.classroom.files import write_whole
from svmlab.classroom.folders.merge import fingerprint

pytestmark = pytest.mark.elsewhere
MANUAL = Path(__file__).parents[2] / "docs" / "serving.md"


def log_in(page, url, name, password):
    page.goto(f"{url}hub/login")
    page.fill("[name=username]", name)
    page.fill("[name=password]", password)
    page.press("[name=password]", "Enter")


def lands_in_lesson_00(page, name):
    page.wait_for_url(re.compile(f"/user/{name}/lab.*/my-course/00_start"), timeout=120_000)
    page.locator(".jp-Notebook .jp-Cell").first.wait_for()


def test_two_students_and_a_lecture(new_page, tmp_path):
    (released := tmp_path / "released.txt").write_text("01")
    settings = f"c.Spawner.environment['SVMLAB_RELEASED'] = {str(released)!r}\n"
    settings += """
def quick_culling(spawner):
    if spawner.user.name == "bo":
        times = "idle_timeout=20", "interval=3"
        spawner.args = [f"--MappingKernelManager.cull_{time}" for time in times]
c.Spawner.pre_spawn_hook = quick_culling"""
    with hubs.hub(tmp_path, settings) as (hub, password):
        ann, bo, stranger = new_page(1400, 6000), new_page(), new_page()
        log_in(stranger, hub.url, "ann", "guess")
        expect(stranger.get_by_text("Invalid username or password")).to_be_visible()
        stranger.set_extra_http_headers({"X-Forwarded-For": "192.0.2.1"})
        log_in(stranger, hub.url, "ann", password)
        expect(stranger.get_by_text("Invalid username or password")).to_be_visible()
        log_in(ann, hub.url, "ann", password)
        log_in(bo, hub.url, "bo", password)
        folders = {name: tmp_path / "home" / name / "my-course" for name in ("ann", "bo")}
        first, second, third = (lesson.name for lesson in course.lessons()[:3])
        for name, page in ("bo", bo), ("ann", ann):
            lands_in_lesson_00(page, name)
            released_now = sorted(path.name for path in folders[name].glob("*.ipynb"))
            assert released_now == [first, second, "glossary.ipynb", "notation.ipynb"]
            page.locator(".jp-CodeCell .cm-content").first.click()
            page.keyboard.press("Control+End")
            page.keyboard.type(f"\n# work of {name}")
            page.keyboard.press("Control+s")
            until(lambda name=name: f"work of {name}" in (folders[name] / first).read_text("utf-8"))

        wait_for_kernel(ann)
        menu(ann, "Run", "Run All Cells")
        canvas = ann.locator("canvas.svmlab-live").first
        canvas.wait_for()
        wait_for_kernel(ann)
        canvas.scroll_into_view_if_needed()  # Run All ends at the foot of the lesson.
        (x, y), before = handles(canvas)[0], readout(canvas)
        drag(ann, (x, y), (x + 150, y + 100))
        until(lambda: readout(canvas) != before)
        lesson = folders["ann"] / first
        saved = lesson.stat().st_mtime_ns
        ann.keyboard.press("Control+s")
        until(lambda: lesson.stat().st_mtime_ns > saved and lesson.read_bytes().endswith(b"}\n"))
        assert "widget-view" not in (folders["ann"] / first).read_text("utf-8")
        family = psutil.Process(hub.process.pid).children()
        servers = [each for each in family if "svmlab.classroom.hub" in each.cmdline()]
        loaded = [Path(part.path).parts for each in servers for part in each.memory_maps()]
        assert len(servers) == 2
        assert not [parts for parts in loaded if {"numpy", "scipy", "pandas", "sklearn"} & {*parts}]

        for place in f"lab/tree/my-course/{first}", f"files/my-course/{first}", "svmlab/slides/00":
            assert bo.goto(f"{hub.url}user/ann/{place}").status == 403
            stranger.goto(f"{hub.url}user/ann/{place}")
            assert "/hub/login" in stranger.url
        until(lambda: re.search(r"Culling 'idle' kernel", hub.output), 60)

        # The course gets a correction: her copy is made to look as if it came from an older one.
        older = nbformat.read(folders["ann"] / first, 4)
        older.cells[0].source = "# A mistake"
        base = nbformat.read(course.lessons()[0], 4).cells
        base[0].source = "# A mistake"
        older.metadata.svmlab = {"base": json.dumps(fingerprint(base))}
        write_whole(folders["ann"] / first, nbformat.writes(older).encode())
        released.write_text("00-02")
        place = ann.locator(".jp-Cell[data-windowed-list-index='17']")
        place.locator(".jp-RenderedMarkdown").click()
        until(lambda: record.place_in(lesson) == base[17].id)
        ann.goto(f"{hub.url}hub/logout")
        log_in(ann, hub.url, "ann", password)
        lands_in_lesson_00(ann, "ann")
        expect(place).to_contain_class("jp-mod-active")
        text = (folders["ann"] / first).read_text("utf-8")
        assert [words in text for words in ("work of ann", "work of bo", "A mistake")] == [1, 0, 0]
        assert [(folder / third).exists() for folder in folders.values()] == [True, False]

        ann.set_viewport_size({"width": 1280, "height": 720})
        open_deck(ann, f"{hub.url}user/ann/svmlab/slides/02")
        while not present(ann).locator("canvas").count():
            ann.keyboard.press("PageDown")
        canvas = present(ann).locator("canvas.svmlab-live")
        (x, y), before = handles(canvas)[4], readout(canvas)
        drag(ann, (x, y), (x + 20, y - 30))
        until(lambda: readout(canvas) != before)
        assert "Traceback" not in hub.output


def follow_the_manual(step, folder):
    """Run one block of commands from the manual's section on homework, with this hub's paths."""
    section = MANUAL.read_text(encoding="utf-8").split("### Homework")[1].split("###")[0]
    commands = re.findall(r"```sh\n(.*?)```", section, flags=re.S)[step]
    commands = commands.replace("cd /home", "cd home").replace("/etc/svmlab", ".")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(
        ["bash", "-ec", commands], cwd=folder, env=os.environ | {"PATH": path}, check=True
    )


def publish(edition):
    """Put an edition's zip beside its folder, in place of any earlier one."""
    return shutil.make_archive(str(edition), "zip", edition.parent, edition.name)


def test_an_edition_and_its_homework_by_the_manuals_steps(new_page, tmp_path, monkeypatch):
    edition = tmp_path / "edition"
    write(edition / "week1.ipynb", "md:# One\n\nOld text.", "x = 1")
    write(edition / "week2.ipynb", "md:# Two", "print(open('birds.csv').read())")
    write(edition / "week1_solutions.ipynb", "x = 2")
    (edition / "birds.csv").write_text("Adelie")
    monkeypatch.setenv("SVMLAB_EDITION", publish(edition))

    source = notebook_of(SMALL_HOMEWORK | {"data": "open('points.csv').close()"})
    (tmp_path / "marking/source/homework1").mkdir(parents=True)
    (tmp_path / "marking/source/homework1/points.csv").write_text("1,2")
    main(
        [
            "homework",
            str(save(source, tmp_path / "homework1.ipynb")),
            f"--course={tmp_path}/marking",
        ]
    )
    follow_the_manual(0, tmp_path)

    settings = f"c.Spawner.environment['SVMLAB_RELEASED'] = {str(tmp_path / 'released.txt')!r}"
    with hubs.hub(tmp_path, settings) as (hub, password):
        page = new_page(1400, 1200)
        log_in(page, hub.url, "ann", password)
        expect(page.locator(".jp-Notebook")).to_contain_text("Old text", timeout=120_000)
        mine = tmp_path / "home/ann/my-course"
        assert files_in(mine) == ["birds.csv", "homework1.ipynb", "points.csv", "week1.ipynb"]
        expect(page.get_by_role("menuitem", name="Nbgrader")).to_have_count(0)
        page.goto(f"{hub.url}user/ann/lab/tree/my-course/homework1.ipynb")
        page.locator(".cm-line", has_text="Your answer goes here").first.click()
        page.keyboard.press("End")
        page.keyboard.insert_text("\n    return x + x")  # The editor indents only once it is ready.
        page.keyboard.press("Control+s")
        until(lambda: "x + x" in (mine / "homework1.ipynb").read_text("utf-8"))

        page.goto(f"{hub.url}hub/logout")
        replace(mine / "week1.ipynb", "x = 1", "x = 1  # mine")
        replace(edition / "week1.ipynb", "Old text", "New text")
        (edition / "birds.csv").write_text("Gentoo")
        publish(edition)
        (tmp_path / "released.txt").write_text("all homework1")
        log_in(page, hub.url, "ann", password)
        expect(page.locator(".jp-Notebook:visible")).to_contain_text("New text", timeout=120_000)
        assert text_of(mine / "week1.ipynb").endswith("x = 1  # mine")
        notebooks = sorted(path.stem for path in mine.glob("*.ipynb"))
        assert notebooks == ["homework1", "week1", "week2"]

        page.goto(f"{hub.url}user/ann/lab/tree/my-course/week2.ipynb")
        page.locator(".jp-Notebook:visible .cm-line", has_text="birds.csv").click()
        until(lambda: record.place_in(mine / "week2.ipynb"))
        open_deck(page, f"{hub.url}user/ann/svmlab/slides/week2")
        expect(present(page)).to_contain_text("Gentoo")
        assert "Traceback" not in hub.output

    follow_the_manual(1, tmp_path)
    follow_the_manual(2, tmp_path)
    assert table(tmp_path / "marking", "homework1")["ann"]["total"] == "2.0"


def test_the_trial_refuses_any_other_address(tmp_path):
    server = hubs.start(tmp_path, "--ip=127.0.0.2")
    assert server.process.wait(60) != 0
    assert "The trial is for 127.0.0.1 only" in server.output
