"""Files as people save them are judged as clean ones are, in every language."""

from dataclasses import astuple

import pytest
from support import FORMS, SAMPLES, write

import codenat
from codenat.sources.languages import language_of

pytestmark = pytest.mark.slow

SCRIPTS = [each for each in SAMPLES if language_of(each.name).interpreters]


def figures(folder, files):
    write(folder, files)
    report = codenat.Project(folder).scan()
    assert len(report.files) == len(files)
    return sorted(astuple(line)[1:] for line in report.lines)


def test_line_ends_marks_and_capitals(tmp_path):
    texts = {each.name: each.read_text() for each in SAMPLES}
    clean = figures(tmp_path / "clean", texts)
    for form, save in FORMS.items():
        assert figures(tmp_path / form, {n: save(t) for n, t in texts.items()}) == clean, form
    assert figures(tmp_path / "upper", {n.upper(): t for n, t in texts.items()}) == clean


@pytest.mark.parametrize("sample", SCRIPTS, ids=lambda path: path.suffix)
def test_a_script_without_a_suffix(sample, tmp_path):
    shebang = f"#!/usr/bin/env {language_of(sample.name).interpreters[0]}\n"
    clean = figures(tmp_path / "clean", {sample.name: shebang + sample.read_text()})
    for form, save in FORMS.items():
        assert figures(tmp_path / form, {"tool": save(shebang + sample.read_text())}) == clean, form
    assert len(figures(tmp_path / "alone", {"tool": shebang.strip()})) <= 1  # In PHP it is text.


def test_saving_a_file_another_way_makes_no_line_new(repo):
    texts = {each.name: each.read_text() for each in SAMPLES}
    repo.commit("Start", texts)
    for form, save in FORMS.items():
        repo.stage({name: save(text) for name, text in texts.items()})
        assert repo.project.check().lines == [], form
