import re

import pytest
from support import SOURCE, pixreco

PAGES = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]


def sections(text):
    return [section.strip() for section in text.split("## ")[1:]]


def test_the_reference_is_up_to_date():
    """scripts/update-reference renews it."""
    printed = sections(pixreco("modules", "--all").stdout)
    written = sections((SOURCE / "docs/reference.md").read_text())
    assert printed in (written, [section for section in written if not section.startswith("RootFormat")])


def test_every_flag_is_in_the_manual():
    manual = "\n".join(page.read_text() for page in PAGES)
    documented = set(re.findall(r"--[a-z][a-z-]*", manual))
    for command in ("run", "compare", "merge", "new", "modules", "graph", "scan", "display"):
        flags = set(re.findall(r"^  (--[a-z-]+)", pixreco(command, "--help").stdout, re.MULTILINE))
        assert flags
        assert flags - documented == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(
        r"\]\((?!https:)([^)#]*)#?([^)]*)\)", re.sub("(?s)```.*?```", "", page.read_text())
    ):
        linked = page.parent / target if target else page
        assert linked.exists()
        if heading:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_the_guides_take_their_code_from_the_examples():
    def squeezed(text):
        return " ".join(text.split())

    examples = squeezed(" ".join(path.read_text() for path in SOURCE.glob("examples/**/*.*") if path.suffix != ".pyc"))
    blocks = re.findall(r"```cpp\n(.*?)```", (SOURCE / "docs/modules.md").read_text(), re.DOTALL)
    assert len(blocks) > 3
    for block in blocks:
        assert squeezed(block) in examples
    assert (SOURCE / "examples/charge_plot.py").read_text().split("\n\n", 1)[1] in (
        SOURCE / "docs/python.md"
    ).read_text()
