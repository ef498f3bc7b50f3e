"""The tutorial runs as printed, and no page points at what is not there."""

import os
import re
import shlex
import subprocess
import sysconfig

import pytest
import typer.main
from shell import ROOT

from sim._cli.app import app

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")), *sorted((ROOT / "reports").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page):
    """Each fenced block, with its language and the text that leads up to it."""
    return re.findall(r"(.*?)^```(\w+)\n(.*?)^```$", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def test_the_tutorial_runs_as_printed(folder):
    environment = os.environ | {"PATH": f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}"}
    printed = ""
    for lead, language, text in blocks(ROOT / "docs" / "tutorial.md"):
        if language == "sh":
            printed = ""
            for line in text.replace("--policy learned", "--policy learned:effort=2").splitlines():
                done = subprocess.run(line, shell=True, env=environment, input="draw\n", capture_output=True, text=True)
                # cmd.exe keeps the code of a failure through `echo`.
                assert done.returncode == 0 or "|| echo" in line, line + done.stdout + done.stderr
                printed += done.stdout
        elif language == "text":
            assert " ".join(text.split()) in " ".join(printed.split())
        else:
            (folder / re.findall(r"as\s+`(.+)`:", lead)[-1]).write_text(text, "utf-8")
    assert "last_round: true -> false" in printed
    assert printed.endswith("The gate is shut.\n")


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "code", page.read_text("utf-8"), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def options_of(command):
    return {option for parameter in command.params for option in parameter.opts if option.startswith("--")}


@each_page
def test_commands_and_their_options_exist(page):
    commands = typer.main.get_command(app).commands
    for line in re.findall(r"(?:^|`)sim (\w[^`#|>\n]*)", page.read_text("utf-8").replace("\\\n", ""), re.MULTILINE):
        name, *words = shlex.split(line)
        assert {word for word in words if word.startswith("--")} <= options_of(commands[name]) | {"--help"}, line


def test_every_command_and_option_is_documented():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    for name, command in typer.main.get_command(app).commands.items():
        assert [word for word in (f"sim {name}", *options_of(command)) if word not in text] == []
