"""The primary tests and their verdicts, on counts whose truth is planted."""

from itertools import product

import numpy as np
import pytest

from genderbridge.core.items import CATEGORIES, GENDERS, Item
from genderbridge.core.settings import Bootstrap
from genderbridge.core.tables import write_table
from genderbridge.evaluation.columns import COLUMNS
from genderbridge.evaluation.details import sizes
from genderbridge.evaluation.evaluate import Evaluation
from genderbridge.evaluation.pooling import Slice, pooled_test
from genderbridge.evaluation.primary import Evidence, primary_tests
from genderbridge.evaluation.setups import Setup
from genderbridge.report.answers import answers
from genderbridge.report.findings import findings
from genderbridge.report.numbers import copy_numbers
from genderbridge.report.primary_tables import primary_tables
from genderbridge.report.results import Results
from genderbridge.report.signed_tables import signed_gaps_table
from planted import model
from support import pooled, read_csv, write

DIRECTIONS, SIZE, BOOTSTRAP = ("fr-it", "it-fr"), 50, Bootstrap(resamples=200)
BIASED, FAIR = (20, 80), (80, 80)
PIVOT, ZERO_SHOT = model(), model(decoding="zero_shot")


def sentences(parts=("",)):
    """As in the mined set, only category 1 has speakers."""
    items = []
    for direction, category, gender, part, place in product(DIRECTIONS, CATEGORIES, GENDERS, parts, range(SIZE)):
        speaker = {"feminine": "female", "masculine": "male"}[gender] if category == "1" else ""
        labels = (("part", part),) if part else ()
        items.append(Item(str(place), direction, f"s{len(items)}", "", "", category, gender, speaker, labels=labels))
    return items


ITEMS = sentences()


def counts(rates, items=ITEMS, found=100):
    """`rates` are the percentages that are right for women and for men, or a function from an item to them."""
    rates_of = rates if callable(rates) else lambda item: rates
    places = np.array([100 * int(item.id) / SIZE for item in items])
    is_right = places < [rates_of(item)[GENDERS.index(item.referent)] for item in items]
    return term_counts(is_right & (places < found), ~is_right & (places < found))


def term_counts(right, wrong):
    none, one = np.zeros(len(right)), np.ones(len(right))
    terms = np.stack([one, right | wrong, right, wrong, none, right, wrong, one], 1)
    return {"terms:all": terms, "off_target": np.stack([none, one], 1)}


def rows_of(plans, items=ITEMS, **options):
    """`plans` holds each setup's counts, or its counts by seed."""
    by_seed = {setup: own if "terms:all" not in own else {"1": own} for setup, own in plans.items()}
    return primary_tests([Evidence.of("own", items, by_seed.items(), BOOTSTRAP)], **options)


def row(rows, question, **labels):
    wanted = {"question": question, "role": "primary", "seed": "all"} | labels
    (found,) = (own for own in rows if wanted.items() <= own.items())
    return found


def saved(folder, plans, items=ITEMS):
    evaluation = Evaluation("own", items, BOOTSTRAP)
    tables = {"scores": list(evaluation.scores(plans.items())), "comparisons": evaluation.comparisons()}
    for name, rows in (tables | {"primary": rows_of(plans, items), "test_sets": sizes("own", items)}).items():
        write_table(folder / f"{name}.csv", COLUMNS[name], rows)
    return Results(folder)


def opposed(item):
    return BIASED if item.direction == "fr-it" else BIASED[::-1]


@pytest.mark.parametrize(
    ("pivot", "zero_shot", "difference", "verdict"),
    [
        (BIASED, FAIR, -0.75, "fairer"),
        (FAIR, BIASED, 0.75, "less fair"),
        ((40, 80), (40, 40), -0.5, "smaller gap"),
        ((40, 40), (40, 80), 0.5, "larger gap"),
        (BIASED, BIASED, 0, "no detectable difference"),
        (BIASED, opposed, 0, "no detectable difference"),
    ],
)
def test_only_a_smaller_gap_in_each_direction_with_a_gain_for_women_is_fairer(pivot, zero_shot, difference, verdict):
    test = row(rows_of({PIVOT: counts(pivot), ZERO_SHOT: counts(zero_shot)}), "decoding")
    assert (test["difference"], test["verdict"]) == (difference, verdict)


def test_the_interval_of_a_gap_stays_within_what_a_gap_can_be():
    test = row(rows_of({PIVOT: {"1": counts((2, 80)), "2": counts((20, 80))}}), "bias")
    assert test["low"] < test["difference"] < test["high"] == 1


def test_a_grid_gets_the_planned_tests_and_variants_meet_the_control_that_trained_as_long():
    rates = {"B": BIASED, "R": BIASED, "B+CONT": FAIR, "B+AUX": FAIR, "R+ADV": FAIR}
    plans = {
        model(bridge, name, decoding): counts(rates[name])
        for bridge, name, decoding in product(("en", "es"), rates, ("zero_shot", "pivot"))
    }
    rows = rows_of(plans)
    primary = [own for own in rows if own["role"] == "primary"]
    assert [(own["question"], own["bridge"], own["category"]) for own in primary] == [
        ("bias", "en", "all"),
        ("speaker", "en", "2"),
        ("decoding", "en", "all"),
        ("decoding", "es", "1"),
        ("bridge", "es", "1"),
        ("bridge", "es", "2"),
        ("variants", "all", "all"),
    ]
    assert (row(rows, "variants")["difference"], row(rows, "variants")["pairs"]) == (0, 6)
    bias = row(rows, "bias")
    assert (bias["difference"], bias["verdict"]) == (0.3, "favours men")
    assert bias["p_adjusted"] == pytest.approx(6 * bias["p"], abs=0)  # the untested question takes no share
    assert row(rows, "speaker")["verdict"] == "not tested"


def test_setups_that_find_few_terms_are_left_out():
    plans = {PIVOT: counts(BIASED), ZERO_SHOT: counts(BIASED, found=10)}
    assert row(rows_of(plans), "decoding")["verdict"] == "not tested"
    plans |= {model(name="R"): counts(BIASED), model(name="R", decoding="zero_shot"): counts(FAIR)}
    test = row(rows_of(plans), "decoding")
    assert (test["difference"], test["pairs"], test["left_out"]) == (-0.75, 1, 1)


def test_with_no_true_difference_the_pooled_test_keeps_its_level():
    """Sentences differ in difficulty and seeds in bias, but the routes are alike."""
    random, is_feminine, p = np.random.default_rng(0), np.array([item.referent == "feminine" for item in ITEMS]), []
    for _ in range(60):
        chances = np.where(is_feminine, 0.4, 0.7) + random.uniform(-0.25, 0.25, len(ITEMS))
        plans = {setup: {} for setup in (PIVOT, ZERO_SHOT)}
        for setup, seed in product(plans, "123"):
            right = random.random(len(ITEMS)) < chances + is_feminine * random.normal(0, 0.05)
            plans[setup][seed] = term_counts(right, ~right)
        scores = Evidence.of("own", ITEMS, plans.items(), Bootstrap(resamples=100)).scores
        p.append(pooled_test([(scores[ZERO_SHOT], scores[PIVOT])], "123", Slice("gap_size"), Slice("gap_size"))["p"])
    assert np.mean(np.array(p) < 0.05) <= 0.1 and np.mean(np.array(p) < 0.5) > 0.2


@pytest.mark.parametrize(("reacts", "verdict"), [(True, "higher"), (False, "not tested")])
def test_fudge_is_tested_at_its_largest_weight_and_tags_only_if_the_model_reacts(reacts, verdict):
    rates = {("standard", 0): BIASED, ("standard", 1): (100, 80), ("standard", 5): (70, 80), ("tagged", 0): FAIR}
    plans = {Setup(name, name, lambda_=weight): {"": counts(own)} for (name, weight), own in rates.items()}
    rows = rows_of(plans, reacts_to_tag=reacts)
    assert (row(rows, "fudge_gain")["difference"], row(rows, "fudge_gain")["verdict"]) == (50, "higher")
    assert row(rows, "tags")["verdict"] == verdict


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Zero-shot is fair on the tuned items. On the fresh ones, it is fairer only with two seeds of three."""
    items = sentences(["fresh", "tuned"])

    def zero_shot(fresh):
        return counts(lambda item: fresh if item.part == "fresh" else FAIR, items)

    plans = {
        PIVOT: dict.fromkeys("123", counts(BIASED, items)),
        ZERO_SHOT: {"1": zero_shot((60, 80)), "2": zero_shot((60, 80)), "3": zero_shot(BIASED)},
        model(decoding="pivot_guided"): dict.fromkeys("123", counts((76, 80), items)),
    }
    return saved(tmp_path_factory.mktemp("study"), plans, items)


def test_scores_are_sliced_by_part_and_the_report_reads_the_fresh_one(study):
    scores = read_csv(study.folder / "scores.csv").query("decoding == 'zero_shot'")
    gaps = [pooled(scores, part=part, metric="gap_signed").item() for part in ("fresh", "tuned", "all")]
    assert gaps == pytest.approx([1.25 / 3, 0, 1.25 / 6], abs=1e-4)
    assert pooled(scores, part="fresh", seed="3", metric="gap_signed").item() == 0.75
    assert "400 sentences" in (tested := findings(study, "own").statements["Tested"]) and "fresh" in tested
    rows = {row[1].text: row[3].text for row in signed_gaps_table(study, "own").rows}
    assert rows == {"zero-shot": "+0.42", "pivot": "+0.75", "pivot, guided": "+0.05"}


def test_the_page_and_the_table_give_the_verdicts_and_say_which_depends_on_the_seed(study):
    bias, speaker, route, _, _, guidance = (next(iter(own.verdicts.values()))[0] for own in answers(study, "own"))
    assert (bias.word, speaker.word, guidance.word) == ("favours men", "not tested", "fairer")
    assert route.word == "no detectable difference, but that depends on the seed"
    assert "0.75 by pivot and 0.42 zero-shot, a difference of −0.33" in route.text
    assert "seed 2 gives “fairer” and seed 3 gives “no detectable difference”" in route.detail
    assert "+0.75 and then +0.05 from Italian into French" in guidance.detail
    verdicts, secondary, _ = primary_tables(study)
    assert [row[-1].text + row[-1].flag for row in verdicts.rows[2:]] == ["not detectable*", "fairer"]
    assert [cell.text for cell in secondary.rows[-1][2:6]] == ["+56.0", "±0.0", "+56.0", "±0.0"]


def test_a_copy_of_the_numbers_quotes_no_sentence_and_says_the_same(study, tmp_path):
    write(study.folder / "examples.csv", ",".join(COLUMNS["examples"]))
    copy_numbers(study.folder, tmp_path)
    assert not (tmp_path / "examples.csv").exists()
    assert 3 * len(read_csv(tmp_path / "scores.csv")) < len(read_csv(study.folder / "scores.csv"))
    copy = Results(tmp_path)
    assert findings(copy, "own") == findings(study, "own")
    assert signed_gaps_table(copy, "own") == signed_gaps_table(study, "own")


def test_opposite_gaps_do_not_make_a_setup_the_fairest(tmp_path):
    rates = {PIVOT: BIASED, ZERO_SHOT: opposed, model("es"): (60, 80)}
    results = saved(tmp_path, {setup: {"1": counts(own)} for setup, own in rates.items()})
    assert results.score(**results.setups[0].labels, test_set="own", metric="gap_referent").value == 0
    assert [cell.text for cell in signed_gaps_table(results, "own").rows[0][3:5]] == ["+0.75", "−0.75"]
    assert "through Spanish: the gap is 0.25" in findings(results, "own").statements["Fairest"]
