import re
from pathlib import Path

import inklab
from ink_files import run
from inklab import synthetic


def examples(page, language):
    text = (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8")
    return "".join(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL))


def test_the_examples_on_formats_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(examples("formats.md", "python"), {})
    assert (tmp_path / "digits.npz").exists()


def test_the_readmes_example_reads_a_seven(capsys):
    exec(examples("../README.md", "python"), {})
    assert capsys.readouterr().out.startswith("7 False")


def test_the_example_commands_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    inklab.export(synthetic.digits(2), "study")
    for line in examples("command-line.md", "sh").splitlines():
        assert run(capsys, *line.split()[1:])[0] == 0, line
    assert len(inklab.read("copy")) == 20
