"""The manual's links lead somewhere, and it names the commands and options that there are."""

import re
from pathlib import Path

import pytest
import typer

from famgui.cli.app import _build

ROOT = Path(__file__).parents[2]
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
PAGES = [*MANUAL, ROOT / "CHANGELOG.md", *sorted(ROOT.glob("resources/**/*.md"))]
OPTION = r"(?<![\w-])--[a-z][\w-]*"


def text(page):
    return page.read_text(encoding="utf-8")


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.+)", text(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each link or picture that stays in the project."""
    for address in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", text(page)):
        path, _, anchor = address.partition("#")
        yield ((page.parent / path).resolve() if path else page), anchor


def spans(page):
    """The page's code: its indented lines, and what stands between backticks."""
    return re.findall(r"(?m)^    (\S.*)", text(page)) + re.findall(r"`([^`]+)`", text(page))


@pytest.fixture(scope="module")
def commands():
    """The options of each command, such as `album move`."""

    def walk(group, words=()):
        for name, command in group.commands.items():
            if hasattr(command, "commands"):
                yield from walk(command, (*words, name))
            else:
                names = {each for param in command.params for each in (*param.opts, *param.secondary_opts)}
                yield " ".join((*words, name)), {each for each in names if each.startswith("--")}

    return dict(walk(typer.main.get_command(_build(None))))


def command_in(line):
    """The command that a line begins with, or None if it begins with a placeholder, a path or an option."""
    found = re.match(r"(album )?[a-z][a-z-]*(?= |$)", line)
    return found and found[0]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    broken = [
        (target, anchor)
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert set(MANUAL[1:]) <= {target for target, _anchor in links(MANUAL[0])}
    assert set(ROOT.glob("docs/pictures/*")) <= {target for page in MANUAL for target, _anchor in links(page)}


def test_the_scripts_and_source_files_that_it_names_exist():
    sources = [path.as_posix() for path in ROOT.glob("[a-z]*/**/*.py")]
    code = " ".join(span for page in MANUAL for span in spans(page))
    modules = [name.replace(".", "/") + ".py" for name in re.findall(r"python -m (\w+\.[\w.]+)", code)]
    named = {*re.findall(r"[\w/]+\.py\b", code), *modules}
    assert modules
    assert not [name for name in named if not any(source.endswith(f"/{name}") for source in sources)]


def test_the_examples_use_commands_and_options_that_exist(commands):
    lines = [span.removeprefix("famgui ") for page in MANUAL for span in spans(page) if span[:7] == "famgui "]
    assert lines
    for line in lines:
        allowed = commands[command_in(line) or "window"] | {"--help", "--version", "--language"}
        assert set(re.findall(OPTION, line)) <= allowed, line


def test_the_page_of_commands_has_exactly_the_commands_and_their_options(commands):
    listed = {}
    page = text(ROOT / "docs/commands.md")
    for table in re.findall(r"(?m)^\| Command \|.*\n((?:\|.*\n)+)", page):
        for first_cell in re.findall(r"(?m)^\| (.*?) \| ", table):
            command = "window"
            for usage in re.findall(r"`(?:famgui )?([^`]+)`", first_cell):
                command = command_in(usage) or command
                listed.setdefault(command, set()).update(re.findall(OPTION, usage))
    exporting = text(ROOT / "docs/reference/exporting.md")
    listed["export"].update(re.findall(rf"(?m)^\| `({OPTION})", exporting))
    everywhere = set(re.findall(rf"(?m)^\| `({OPTION})", page))
    assert listed == {name: options - everywhere for name, options in commands.items()}
