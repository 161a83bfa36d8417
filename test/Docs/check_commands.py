"""Checks the commands and links in the Markdown pages, or runs the commands.

    check_commands.py ROOT audit
    check_commands.py ROOT run BUILD SCRATCH [--only PAGE] [--but PAGE]

The `sh` blocks of a page run in order, in one shell, in a folder with links to the
project's. Inputs/PAGE.sh runs first, if it exists. A block that opens with
"```LANGUAGE file=NAME" is written to that file.

Two kinds of command are not run. `make` must name targets and variables of the
Makefile. Any other must be in not-run.toml, with what covers it and why.
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

LINKED = ("Makefile", "bench", "examples", "test", "utils")
TIME_LIMIT_SECONDS = 600
FENCE = re.compile(r"^ *```([^\n]*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(
    r"^ *(\$ )?(spv-[a-z-]+|make|cmake|clang\S*|llc|opt|mlir-[a-z]+|python3) ",
    re.MULTILINE,
)


@dataclass
class Page:
    name: str
    # Each of these is a line's number and some text.
    commands: list = field(default_factory=list)
    spans: list = field(default_factory=list)
    strays: list = field(default_factory=list)
    links: list = field(default_factory=list)
    files: dict = field(default_factory=dict)


def is_complete(text):
    check = subprocess.run(
        ["bash", "-n"], input=text, text=True, capture_output=True, check=False
    )
    return not (text.endswith("\\\n") or check.returncode or check.stderr)


def split_commands(block, first):
    pending = ""
    for number, line in enumerate(block.splitlines(keepends=True), first):
        if not pending and line.strip()[:1] in ("", "#"):
            continue
        pending += line
        if is_complete(pending):
            yield number + 1 - pending.count("\n"), pending.strip()
            pending = ""
    if pending:
        yield first, pending


def read_page(root, path):
    text = path.read_text()
    page = Page(str(path.relative_to(root)))
    for fence in FENCE.finditer(text):
        first = text.count("\n", 0, fence.start()) + 2
        block = textwrap.dedent(fence[2])
        if name := re.search(r"file=(\S+)", fence[1]):
            page.files[name[1]] = block
        elif fence[1].strip() == "sh":
            page.commands += split_commands(block, first)
        elif stray := COMMAND.search(block):
            page.strays.append((first, stray[2]))
    prose = FENCE.sub(lambda fence: "\n" * fence[0].count("\n"), text)
    for span in re.finditer(r"`([^`]+)`", prose):
        page.spans.append((prose.count("\n", 0, span.start()) + 1, span[1]))
    for link in re.finditer(r"\]\(([^):]+)\)", prose):
        page.links.append((prose.count("\n", 0, link.start()) + 1, link[1]))
    return page


def is_make(command):
    return re.fullmatch(r"make(\s[^;&|]*)?", re.sub(r"\s+#.*", "", command))


def find_exemption(command, exemptions):
    return next((e for e in exemptions if command.startswith(e["command"])), None)


def check_make(command, makefile):
    for word in shlex.split(command, comments=True)[1:]:
        name, is_variable, _ = word.partition("=")
        pattern = r"^{} *\??=" if is_variable else r"^([\w-]+ )*{}( [\w-]+)*:"
        if word[0] != "-" and not re.search(
            pattern.format(re.escape(name)), makefile, re.MULTILINE
        ):
            yield f"the Makefile has no '{name}'"


@cache
def get_options(tool):
    text = subprocess.check_output([tool, "--help-hidden"], text=True)
    return set(re.findall(r"(?<![\w-])--?([\w-]+)", text))


def check_options(span):
    """A command in a sentence has no inputs, but its options must exist."""
    tool, *words = span.split() or [""]
    if re.fullmatch(r"spv-(compile|opt|run|translate)", tool) and shutil.which(tool):
        for word in words:
            option = re.match(r"--([\w-]+)", word)
            if option and option[1] not in get_options(tool):
                yield f"{tool} has no option --{option[1]}"


def get_anchors(path):
    """The names that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", path.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def check_link(source, link):
    name, _, anchor = link.partition("#")
    target = source.parent / name if name else source
    if not target.exists():
        yield f"'{name}' does not exist"
    elif anchor and anchor not in get_anchors(target):
        yield f"{target.name} has no heading '{anchor}'"


def audit(root, pages, exemptions):
    makefile = (root / "Makefile").read_text()
    used = []
    for page in pages:
        problems = [
            (line, f"a '{tool}' command is in a block that is not 'sh'")
            for line, tool in page.strays
        ]
        for line, text in page.commands + page.spans:
            if is_make(text):
                problems += [(line, each) for each in check_make(text, makefile)]
        for line, text in page.spans:
            problems += [(line, each) for each in check_options(text)]
        for line, link in page.links:
            problems += [(line, each) for each in check_link(root / page.name, link)]
        used += [find_exemption(text, exemptions) for _, text in page.commands]
        yield from (f"{page.name}:{line}: {each}" for line, each in sorted(problems))

    for entry in exemptions:
        cover = entry.get("covered-by", "")
        problems = list(check_make(cover, makefile)) if is_make(cover) else []
        if not is_make(cover) and not (root / cover).is_file():
            problems.append("'covered-by' must be a test or a make command")
        if not entry.get("reason"):
            problems.append("it needs a reason")
        if entry not in used:
            problems.append("no page has this command")
        yield from (f"not-run.toml: '{entry['command']}': {each}" for each in problems)


def run(root, page, exemptions, build, scratch):
    commands = [
        (f"{page.name}:{line}", text)
        for line, text in page.commands
        if not is_make(text) and not find_exemption(text, exemptions)
    ]
    if not commands:
        return
    folder = scratch / Path(page.name).stem
    shutil.rmtree(folder, ignore_errors=True)
    (folder / ".bin").mkdir(parents=True)
    for name in LINKED:
        (folder / name).symlink_to(root / name)
    (folder / "build").symlink_to(build)
    for name, text in page.files.items():
        (folder / name).write_text(text)
    # The first python3 on PATH may lack NumPy.
    python = folder / ".bin/python3"
    python.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
    python.chmod(0o755)

    setup = root / "test/Docs/Inputs" / f"{folder.name}.sh"
    if setup.exists():
        commands.insert(0, (setup.name, f"source {shlex.quote(str(setup))}"))
    # `set -e` alone passes over a failure before `&&`.
    script = "".join(
        f"echo {place} > .place\n{text}\n[ $? -eq 0 ]\n" for place, text in commands
    )
    result = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", script],
        cwd=folder,
        env={**os.environ, "PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        timeout=TIME_LIMIT_SECONDS,
        check=False,
    )
    if result.returncode == 0:
        print(f"{page.name}: ran {len(commands) - setup.exists()}")
        return
    place = (folder / ".place").read_text().strip()
    said = result.stderr.decode(errors="replace")[-2000:]
    yield f"{place}: this fails, and is not in not-run.toml\n{said}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    actions = parser.add_subparsers(dest="action", required=True)
    actions.add_parser("audit")
    runner = actions.add_parser("run")
    runner.add_argument("build", type=Path)
    runner.add_argument("scratch", type=Path)
    runner.add_argument("--only", metavar="PAGE")
    runner.add_argument("--but", metavar="PAGE", nargs="+", default=[])
    options = parser.parse_args()

    root = options.root.resolve()
    paths = [*sorted(root.glob("*.md")), *sorted(root.glob("docs/**/*.md"))]
    pages = [read_page(root, path) for path in paths]
    listed = tomllib.loads((root / "test/Docs/not-run.toml").read_text())
    exemptions = listed.get("not-run", [])
    if options.action == "audit":
        problems = list(audit(root, pages, exemptions))
    else:
        folders = options.build.resolve(), options.scratch.resolve()
        problems = [
            problem
            for page in pages
            if page.name not in options.but and options.only in (None, page.name)
            for problem in run(root, page, exemptions, *folders)
        ]
    sys.stdout.flush()
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
