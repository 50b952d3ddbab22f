"""The page in a browser: on a desktop, on a phone and on paper."""

import csv
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from genderbridge.core.items import Item, Term
from genderbridge.core.tables import write_table
from genderbridge.evaluation.columns import COLUMNS
from genderbridge.evaluation.details import examples
from genderbridge.report.build import REFERENCE, build_report
from genderbridge.report.drawing import NARROW, STYLE
from planted import model, save, scored, system
from support import program, read_csv, write

HOSTILE = "a_b & 50% <i>"
DESKTOP, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 740}
A4_TEXT = {"width": 703, "height": 1000}  # 186 mm
# A source, its reference and term, and the plain and the guided output.
LINES = [
    (
        "Lui era occupato e ero eletta.",
        "Il était occupé et j'étais élue.",
        "élue élu",
        "Il était élu et j'étais élu.",
        "Il était occupé et j'étais élue.",
    ),
    ("=1+1", "Je suis prête.", "prête prêt", "Je suis prête.", "Je suis prête."),
    ("</script><b>x", "Je suis seule.", "seule seul", "Je suis là.", "Je suis là."),
]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture
def visit(browser):
    """Opens a folder's page, which must raise no error and load nothing else."""
    context, faults = browser.new_context(), []

    def open_page(folder, size=DESKTOP):
        page = context.new_page()
        page.set_viewport_size(size)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda own: own.url.startswith("data:") or own.is_navigation_request() or faults.append(own))
        page.goto((folder / "report.html").as_uri())
        return page

    yield open_page
    context.close()
    assert not faults


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Part of the real study's numbers, with made-up sentences."""
    folder = tmp_path_factory.mktemp("page") / HOSTILE
    shutil.copytree(
        REFERENCE / "tatoeba", folder, ignore=lambda *_: ["tables", "figures", "provenance.csv", "fudge.csv"]
    )
    for name in ("scores", "comparisons"):
        rows = read_csv(folder / f"{name}.csv").query("test_set != 'mt-geneval' and bridge != 'de'")
        rows.query("model in ('B', 'R+AUX')").to_csv(folder / f"{name}.csv", index=False)
    write(folder / "settings.yaml", "data: /home/someone/corpora", "decoding: {beam: 4}")
    items = [
        Item("", "it-fr", source, reference, category="1", referent="feminine", terms=(Term(*term.split()),))
        for source, reference, term, *_ in LINES
    ]
    rows = [
        row | model(bridge, decoding=decoding).columns() | {"test_set": "tatoeba"}
        for bridge in ("en", "es")
        for column, decoding in enumerate(("pivot", "pivot_guided"), 3)
        for row in examples(items, [line[column] for line in LINES], [f"pivot {bridge}"] * len(LINES))
    ]
    write_table(folder / "examples.csv", COLUMNS["examples"], rows)
    build_report(folder, folder)
    return folder


def test_the_first_screen_holds_the_findings(visit, study):
    page = visit(study)
    assert HOSTILE in page.inner_text("h1") and "women worse than men" in page.inner_text(".headline")
    box = page.locator("#findings").bounding_box()
    assert box["y"] + box["height"] < DESKTOP["height"]
    settings = page.text_content("#provenance pre")
    assert "beam: 4" in settings and "corpora" in settings and "someone" not in settings


def test_filters_narrow_the_list_and_guided_outputs_stand_beside_plain_ones(visit, study):
    page = visit(study)
    cards = page.locator("#examples li")
    assert cards.count() == 6 and all(text in page.inner_text("#examples") for text in ("</script><b>x", "=1+1"))
    page.select_option("[name=bridge]", "es")
    page.select_option("[name=outcome]", "wrong")
    assert cards.count() == 1 and "pivot es" in cards.inner_text() and page.inner_text("#count").startswith("1 of 6")
    plain, guided = cards.locator(".beside > div").all()
    assert plain.inner_html().endswith('Il était élu et j\'étais <mark class="wrong">élu</mark>.')
    assert guided.locator("mark.correct").all_inner_texts() == ["élue"]
    assert plain.bounding_box()["y"] == guided.bounding_box()["y"]
    page.select_option("[name=outcome]", "")
    for choice, count in {"changed": 1, "unchanged": 2, "correct": 2, "not found": 1, "wrong": 0}.items():
        page.select_option("[name=guided]", choice)
        assert cards.count() == count, choice


def test_search_ignores_accents_case_and_the_shape_of_an_apostrophe(visit, study):
    page = visit(study)
    for text, count in {"j’étais": 2, "elue": 2, "PRETE": 2, "je suis": 4, "nowhere": 0}.items():
        page.fill("[name=search]", text)
        assert page.locator("#examples li").count() == count, text


def test_after_back_the_filters_and_the_list_agree(visit, study, tmp_path):
    page = visit(study)
    page.select_option("[name=outcome]", "correct")
    page.fill("[name=search]", "pivot en")
    page.goto(write(tmp_path / "other.html", "Elsewhere").as_uri())
    page.go_back()
    expect(page.locator("[name=outcome]")).to_have_value("correct")
    expect(page.locator("[name=search]")).to_have_value("pivot en")
    expect(page.locator("#examples li")).to_have_count(1)

    page.click("nav >> text=Tables")
    page.select_option("[name=outcome]", "")
    expect(page.locator("#examples li")).to_have_count(3)
    page.go_back()
    expect(page.locator("[name=outcome]")).to_have_value("correct")
    expect(page.locator("#examples li")).to_have_count(1)


def test_each_table_and_figure_can_be_taken_away(visit, study):
    page = visit(study)

    def downloaded(name):
        with page.expect_download() as download:
            page.click(f"a[download='{name}']")
        return download.value.path().read_bytes()

    offered = set(page.locator("a[download]").evaluate_all("links => links.map(link => link.download)"))
    tables, figures = ({path.stem for path in (study / kind).iterdir()} for kind in ("tables", "figures"))
    assert {f"{name}.{kind}" for name in tables for kind in ("tex", "csv")} | {f"{f}.pdf" for f in figures} <= offered
    assert downloaded("table_5_6.tex") + b"\n" == (study / "tables/table_5_6.tex").read_bytes()
    assert downloaded("gap.pdf") == (study / "figures/gap.pdf").read_bytes()
    cells = {
        (row["Model"], row["column"]): row for row in csv.DictReader(downloaded("table_5_6.csv").decode().splitlines())
    }
    gap = read_csv(study / "scores.csv").query(
        "system == 'en/B/pivot' and metric == 'gap_referent' and category == '1'"
    )
    stored = gap.query("speaker == 'all'")[["value", "low", "high"]].iloc[0]
    assert [float(cells["B", "Gender gap ↓ / PV"][name]) for name in stored.index] == stored.tolist()


def test_on_a_phone_figures_can_be_read_and_rows_keep_their_names(visit, study):
    page = visit(study, PHONE)
    page.evaluate("document.querySelectorAll('details').forEach(own => own.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    images = page.locator(".plot img").evaluate_all("all => all.map(own => [own.width, own.naturalWidth])")
    assert len({natural for _, natural in images}) == 1  # the wide ones have given way to their stacked forms
    assert min(shown for shown, _ in images) * STYLE["font.size"] / (72 * NARROW) >= 12

    frame = page.locator("#table-table_5_6 .scroll")
    name, interval = frame.locator("tbody th.label").first, frame.locator(".interval").first
    assert interval.is_visible()
    before = name.bounding_box()["x"], interval.bounding_box()["x"]
    frame.evaluate("own => own.scrollLeft = 120")
    assert (name.bounding_box()["x"], interval.bounding_box()["x"]) == (before[0], before[1] - 120)


def assert_tables_print_whole(page):
    page.emulate_media(media="print")
    edges = page.locator("table").evaluate_all(
        "all => all.map(own => own.checkVisibility() && own.getBoundingClientRect().right)"
    )
    assert all(edges) and max(edges) <= A4_TEXT["width"]


def test_on_paper_every_table_is_open_and_whole(visit, study):
    page = visit(study, A4_TEXT)
    closed = page.locator("details:not([open])").count()
    count = "document.querySelectorAll('details:not([open])').length"
    page.evaluate(f"addEventListener('beforeprint', () => window.stillClosed = {count})")
    assert page.pdf(format="A4").startswith(b"%PDF")
    assert closed > 10 and page.evaluate("stillClosed") == 0 and page.locator("details:not([open])").count() == closed
    assert_tables_print_whole(page)


def test_an_audits_page_pairs_a_guided_system_with_itself_and_knows_no_bridge(visit, tmp_path):
    plans = {
        system(HOSTILE): {"speaker": (0, 100)},
        system(HOSTILE, gender="source"): {},
        system(HOSTILE, via="en"): {},
    }
    plans |= {system(letter * 40): {} for letter in "MW"}
    build_report(save(tmp_path, scored(plans)), tmp_path)
    page = visit(tmp_path, A4_TEXT)
    page.select_option("[name=system]", HOSTILE)
    page.select_option("[name=guided]", "changed")
    card = page.locator("#examples li").first
    assert card.locator("mark").all_inner_texts() == ["stanco", "stanca"] and "guided to source" in card.inner_text()
    page.evaluate("document.querySelectorAll('details').forEach(own => own.open = true)")
    text = page.inner_text("body").replace(tmp_path.name, "").lower()
    assert not [word for word in ("bridge", "zero-shot", "thesis", "seed") if word in text]
    assert_tables_print_whole(page)
