"""Which notebooks, and which of their cells, are read as Python."""

import json

import pytest

from codenat.sources.code import Unreadable
from codenat.sources.embedded.notebooks import code_of_notebook
from codenat.sources.languages import language_named

DATABRICKS = "application/vnd.databricks.v1+notebook"


def read(metadata, *cells):
    listed = [{"cell_type": "code", "source": text, "metadata": said} for text, said in cells]
    text = json.dumps({"cells": listed, "metadata": metadata})
    return code_of_notebook(text, language_named("python")).text.split()


@pytest.mark.parametrize(
    ("text", "metadata"),
    [
        ("%sql\nSELECT region", {}),
        ("%sql SELECT\n  region", {}),
        ("%scala\nprintln(region)", {}),
        ("%md # Regions\nregion", {}),
        ("%r\nprint(region)", {}),
        ("#@title Regions\n%%bash\necho region", {}),
        ("#!csharp\nConsole.Write(region);", {}),
        ("print(region)", {"microsoft": {"language": "sparkr"}}),
        ("SELECT region", {"language": "sql"}),
    ],
)
def test_a_cell_in_another_language_is_passed_over(text, metadata):
    assert read({}, ("total", {}), (text, metadata)) == ["total"]


@pytest.mark.parametrize("first", ["%python", "%run ./setup", "%reload_ext sql", "#!/bin/python"])
def test_other_first_lines_leave_a_cell_python(first):
    assert read({}, (f"{first}\ntotal", {"language": "python"}))[-1] == "total"


@pytest.mark.parametrize(
    ("metadata", "language"),
    [
        ({"kernelspec": {"name": "ir", "display_name": "R"}}, "R"),
        ({"kernelspec": {"name": "julia-1.11"}}, "julia-1.11"),
        ({"kernelspec": {"name": "jupyter-ruby"}}, "jupyter-ruby"),
        ({DATABRICKS: {"language": "scala"}, "language_info": {"name": "python"}}, "scala"),
    ],
)
def test_a_notebook_in_another_language_is_named(metadata, language):
    with pytest.raises(Unreadable, match=f"notebooks in {language}$"):
        read(metadata, ("print(total)", {}))


@pytest.mark.parametrize(
    ("name", "text"),
    [("python3", "total"), ("conda-env-ml-py", "total"), ("thesis", "from a import total")],
)
def test_a_kernel_is_python_by_its_name_or_by_its_code(name, text):
    assert read({"kernelspec": {"name": name}}, (text, {}))[-1] == "total"
