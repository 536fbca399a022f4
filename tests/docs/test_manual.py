"""The manual is true: its transcripts play, its generated pages are current, its links lead."""

import re

import pytest

from tests.docs import generated
from tests.docs.pages import transcripts
from tests.harness.command import ROOT, referee

PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("plugins/*/rules.md")]
# These need what their page has the reader install, so test_installing.py plays them.
TUTORIALS = ("writing-a-game.md", "writing-cards.md")


@pytest.mark.parametrize(
    "transcript",
    [
        pytest.param(transcript, id=page.name)
        for page in PAGES
        if page.name not in TUTORIALS
        for transcript in transcripts(page)
    ],
)
def test_a_transcript_is_what_the_referee_says(transcript):
    assert referee("play", "--seed", 1, stdin=transcript.script).stdout == transcript.replies


@pytest.mark.parametrize("page", generated.PAGES, ids=lambda page: page.name)
def test_a_generated_page_is_current(page):
    assert page.read_text() == generated.PAGES[page](), "run scripts/update-docs"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        text = (page.parent / (file or page.name)).read_text(errors="replace")
        headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
        assert anchor in [
            "",
            *(re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings),
        ]
