"""Every page, under every shipped rule set, in Hungarian."""

import re
from html import unescape

import pytest

from dashboards.components.words import catalogue
from pipelines.service.first_run import SAMPLES
from tests.dashboards.pages import PAGES, draw_page
from tests.helpers import ROOT
from ulti_core.rules import RuleLibrary

# Words that no Hungarian text, name or term of the game is made of.
ENGLISH = re.compile(
    r"\b(the|and|of|with|from|for|this|that|are|not|you|your|deals?|points|made|rules?|players?|bots|logs|against|(club|expert|random) v\d)\b",
    re.IGNORECASE,
)
NOT_PROSE = re.compile(r"<(style|code|pre|script)\b.*?</\1>|`[^`]*`|--[\w-]+( [\w-]+)?|\b\w+[_.]\w+\b", re.DOTALL)
WIDGETS = ("button", "selectbox", "text_input", "toggle", "button_group", "expander", "date_input", "multiselect")


def words_on(app):
    shown = [each.proto.body for kind in ("html", "markdown", "caption", "title") for each in app.get(kind)]
    shown += [each.proto.label for kind in WIDGETS for each in app.get(kind)]
    shown += [option for each in app.get("selectbox") for option in each.options]
    return unescape(re.sub(r"<[^>]*>", " ", NOT_PROSE.sub(" ", " ".join(shown))))


@pytest.mark.parametrize("rules", RuleLibrary().names())
def test_no_page_has_english_or_an_error(ulti, rules):
    ulti("simulate", "--deals", 300, "--rules", rules)
    if rules == "rablo":
        ulti("ingest", SAMPLES)
    found = {}
    for page in sorted(set(PAGES) - {"sql"}):  # whose tables and columns have English names
        words = words_on(draw_page(page, lang="hu", rules=rules, under=rules))
        found[page] = [words[max(each.start() - 30, 0) : each.end() + 30] for each in ENGLISH.finditer(words)][:3]
    assert {page: places for page, places in found.items() if places} == {}


def test_every_text_is_used():
    """A key is named whole, or is built from its table's name or from a stem."""
    folders = (ROOT / name for name in ("dashboards", "pipelines"))
    files = [path for each in folders for path in each.rglob("*") if path.suffix in (".py", ".js", ".html", ".sql")]
    source = " ".join(path.read_text(encoding="utf-8") for path in files)
    words = set(re.findall(r"[\w-]+", source))
    built = ("where.", "and.", *re.findall(r"""["'](\w+\.\w*)(?:\{|" \+)""", source))
    endings = tuple(re.findall(r"\}(_\w+)`", source))  # in the score pad's scripts

    def is_used(key):
        return key.startswith(built) or key.endswith(endings) or re.sub("_note$", "", key.partition(".")[2]) in words

    assert [key for key in catalogue("en") if not is_used(key)] == []
