import json

import pytest

from gridwright.errors import OptionError, SourceError
from gridwright.options import DEFAULTS
from gridwright.templates.template import Template, load, with_template

SAVED = Template((10, 20, 300, 400.5), (100,), 2, 3, ("Größe", 'a "b"'), "Größe", "Notes", (1,))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_reads_back_however_an_editor_saved_it(tmp_path, encoding):
    (tmp_path / "t.json").write_text(SAVED.to_json(), encoding)
    assert load(tmp_path / "t.json") == SAVED


def test_given_options_come_before_the_template(tmp_path):
    (tmp_path / "t.json").write_text(SAVED.to_json(), "utf-8")
    options = with_template(DEFAULTS.updated(template=tmp_path / "t.json", header_rows=0))
    assert (options.area, options.column_lines, options.header_rows) == (SAVED.area, (100,), 0)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"version": 2}, "has version 2"),
        ({"format": "other"}, "gridwright.template"),
        ({"colum_lines": []}, "did you mean 'column_lines'"),
        ({"vision_url": "x"}, "unknown field"),
        ({"area": [1, 2, 3]}, "left, top, right, bottom"),
        ({"area": "1,2,3,4"}, "area: expected a list"),
        ({"header_rows": -1}, "whole number"),
        ({"page": 0}, "numbered from 1"),
    ],
)
def test_refusals_name_the_cause(tmp_path, fields, message):
    path = tmp_path / "t.json"
    path.write_text(json.dumps({"format": "gridwright.template", "version": 1} | fields), "utf-8")
    with pytest.raises(OptionError, match=message):
        load(path)


def test_a_missing_or_cut_file(tmp_path):
    with pytest.raises(SourceError, match="cannot read the template"):
        load(tmp_path / "t.json")
    (tmp_path / "t.json").write_text(SAVED.to_json()[:50], "utf-8")
    with pytest.raises(OptionError, match="cannot use the template"):
        load(tmp_path / "t.json")
