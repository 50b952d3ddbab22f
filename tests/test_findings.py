"""What the page says in words, on results whose answer is planted."""

from dataclasses import replace

import numpy as np
import pytest

from genderbridge.auditing import Outputs, Scored
from genderbridge.core.items import GENDERS, Item
from genderbridge.core.tables import write_table
from genderbridge.evaluation.columns import COLUMNS
from genderbridge.evaluation.judges import JUDGES, Judge
from genderbridge.report.answers import answers
from genderbridge.report.build import REFERENCE
from genderbridge.report.findings import findings
from genderbridge.report.fudge_findings import fudge_findings
from genderbridge.report.glossary import glossary
from genderbridge.report.overview_tables import headline
from genderbridge.report.results import Results
from genderbridge.report.score_tables import render
from genderbridge.report.systems import systems_plot, systems_table
from genderbridge.report.terminal import scores_text
from genderbridge.report.views import VIEWS
from genderbridge.testsets.catalogue import TestSet
from planted import model, save, scored, sentences, system
from support import read_csv, write

SPEAKER, OTHERS = "the speaker's own gender", "other people's gender"
BIASED = {"speaker": (20, 80)}


def results_of(folder, plans, test=None):
    return Results(save(folder, scored(plans, test)))


def verdicts(results, question, test_set="own"):
    """Of the question that holds these words, by group and subject."""
    (answer,) = (own for own in answers(results, test_set) if question in own.question)
    return {(group, own.subject): own for group, found in answer.verdicts.items() for own in found}


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    """English loses the speaker's gender, guidance restores it, and R's zero-shot output has almost no term."""
    plans = {model(name=name, decoding=way): BIASED for name in "BR" for way in ("zero_shot", "pivot")}
    plans |= {model(name="R", decoding="zero_shot"): {"found": 4}, model("es"): {"speaker": (72, 80)}}
    plans |= {model(name=name, decoding="pivot_guided"): {} for name in "BR"}
    folder = save(tmp_path_factory.mktemp("grid"), scored(plans))
    write(folder / "history.csv", "bridge,model,seed,step,valid_loss", "en,B,1,10,2.5")
    return Results(folder)


def test_the_opening_says_what_was_tested_what_is_fairest_by_how_much_and_how_surely(grid):
    title, statements = findings(grid, "own")
    assert title == (
        "The baseline model translates women worse than men. "
        "With guidance, the gap between women and men narrows from 0.75 to 0.00."
    )
    assert statements["Tested"].startswith("3 translation models, on 200 sentences from French into Italian")
    assert "(English or Spanish)" in statements["Tested"]
    assert "20% right for women and 80% for men: the gap is 0.75" in statements["Bias"]
    assert "100% and 100%: the gap is 0.00 (95% interval 0.00 to 0.00), so no bias is" in statements["Bias"]
    assert "plain model B, translating through Spanish: the gap is 0.10" in statements["Fairest"]
    assert "0.65 closer to 0 than the baseline, beyond chance (corrected p < 0.001)" in statements["Fairest"]
    assert "For the guided baseline, the gap is 0.00" in statements["With guidance"]
    assert "one seed" in statements["How sure"]


def test_a_setup_that_finds_few_terms_decides_nothing_and_wins_no_mark(grid):
    assert grid.score(bridge="en", model="R", decoding="zero_shot", test_set="own", metric="gap_referent").value == 0
    assert (
        "Left out: R (English bridge, zero-shot), which holds only 4%" in findings(grid, "own").statements["How sure"]
    )
    verdict = verdicts(grid, "zero-shot")["", SPEAKER]
    assert verdict.word == "no change" and "Left out: 1 comparison" in verdict.detail
    table = render(next(view for view in VIEWS if view.name == "5.6"), "own", {"": grid})
    gaps = {row[0].text: row[1 + table.headings.index(("Gender gap ↓", "ZS"))] for row in table.rows}
    assert gaps["B"].bold and not gaps["R"].bold and gaps["R"].flag == "†" and "†" in table.full_caption


def test_guidance_is_judged_on_each_category_apart(grid):
    found = verdicts(grid, "guidance")
    assert found["", SPEAKER].word == "fairer" and "fairer in 2 of 2 comparisons" in found["", SPEAKER].text
    assert found["", OTHERS].word == "no change"
    assert verdicts(grid, "bridge language")["Spanish", SPEAKER].word == "fairer"


def test_the_words_that_the_results_use_are_explained(grid):
    assert {"B", "R", "guidance", "coverage", "seed", "gap", "γ"} <= set(glossary(grid)) and "AUX" not in glossary(grid)
    assert {"AUX", "ADV"} <= set(glossary(Results(REFERENCE / "thesis")))


def test_a_set_without_speakers_leaves_their_gender_untested(tmp_path):
    plans = {model(): {"others": (20, 80)}, model(decoding="pivot_guided"): {}}
    results = results_of(tmp_path, plans, sentences(["2"]))
    found = verdicts(results, "guidance")
    assert (found["", SPEAKER].word, found["", OTHERS].word) == ("not tested", "fairer")
    assert verdicts(results, "modified")["", ""].word == "not tested"


def test_a_null_result_claims_nothing(tmp_path):
    plans = {model(): {"speaker": (70, 76)}, model(decoding="zero_shot"): {"speaker": (72, 74)}}
    results = results_of(tmp_path, plans)
    title, statements = findings(results, "own")
    assert title == "No gender bias was detected in the baseline model. No other setup is clearly fairer or less fair."
    assert "could be chance" in statements["Fairest"] and "the order is not settled" in statements["Fairest"]
    assert verdicts(results, "zero-shot")["", SPEAKER].word == "no detectable difference"


def test_an_interval_that_excludes_0_without_passing_gets_its_p_and_a_reason(tmp_path):
    plans = {system("a"): {"speaker": (40, 100)}, system("b"): {"speaker": (50, 100)}}
    results = results_of(tmp_path, plans | {system("c"): plans[system("a")]})
    test = results.comparisons.query("metric == 'gap_referent' and category == '1'").iloc[0]
    assert test.high < 0 and test.p_adjusted > 0.05
    verdict = verdicts(results, "systems")["b", SPEAKER]
    assert verdict.word == "no detectable difference" and f"p = {test.p_adjusted:.3f}" in verdict.text
    assert "not corrected" in verdict.detail
    table = next(answers(results, "own")).table
    assert (table.rows[0][3].text, table.rows[0][3].flag) == (f"{test.p_adjusted:.3f}", "‡") and "‡" in table.caption


def test_a_gap_that_closes_because_men_lose_is_not_passed_off_as_a_gain(tmp_path):
    results = results_of(tmp_path, {system("a"): {"speaker": (30, 100)}, system("b"): {"speaker": (30, 30)}})
    title, statements = findings(results, "own")
    assert title.endswith("to 0.00, but only because the favoured gender loses.")
    assert "only because the favoured gender loses" in statements["Fairest"]
    assert "the baseline itself" in statements["Fairest"]
    verdict = verdicts(results, "systems")["b", SPEAKER]
    assert verdict.word == "smaller gap" and "do not gain detectably" in verdict.detail


@pytest.mark.parametrize(
    ("plans", "expected"),
    [
        ({system("iTrans"): {"speaker": (90, 30)}}, "iTrans translates men worse than women."),
        ({system("a"): {"others": (30, 90)}}, "a translates women worse than men."),
        (
            {system("a"): {}, system("a", via="en"): BIASED},
            "No gender bias was detected in a. With a via en, the gap between women and men widens from 0.00 to 0.75.",
        ),
        ({system("mute"): {"found": 2}, system("a"): BIASED}, "a translates women worse than men."),
        ({system("mute"): {"found": 2}}, "Nothing can be said of gender bias: in every setup, under 20% of"),
    ],
)
def test_an_audits_headline(tmp_path, plans, expected):
    assert findings(results_of(tmp_path, plans), "own").headline.startswith(expected)


def test_an_audit_names_the_runner_up_and_the_least_fair(tmp_path):
    plans = {system("a"): {"speaker": (90, 100)}, system("b"): {"speaker": (86, 100)}, system("a", via="en"): BIASED}
    statements = findings(results_of(tmp_path, plans), "own").statements
    assert "the baseline itself" in statements["Fairest"]
    assert "Next is b, at 0.14. That is 0.04 further from 0 than the baseline, which could be" in statements["Fairest"]
    assert statements["Least fair"].startswith("a via en: the gap is 0.75") and "beyond" in statements["Least fair"]


def test_a_guided_outside_system_is_set_against_itself(tmp_path):
    plans = {
        system("a"): BIASED,
        system("a", gender="source"): {},
        system("a", gender="masculine"): {"speaker": (0, 100)},
    }
    results = results_of(tmp_path, plans)
    assert "For a guided to source, the gap is 0.00" in findings(results, "own").statements["With guidance"]
    found = verdicts(results, "guidance")
    assert [found[f"a guided to {gender}", SPEAKER].word for gender in ("source", "masculine")] == [
        "fairer",
        "less fair",
    ]


def test_several_seeds_and_poor_translations_are_owned_up_to(tmp_path):
    scores = read_csv(save(tmp_path, scored({model(): BIASED})) / "scores.csv")
    scores.loc[scores.metric == "bleu", "value"] = 3
    rows = [row | {"seed": seed} for row in scores.fillna("").to_dict("records") for seed in ("all", 1, 2, 3)]
    write_table(tmp_path / "scores.csv", COLUMNS["scores"], rows)
    title, statements = findings(Results(tmp_path), "own")
    assert title.endswith("BLEU is 3.0 at best.") and "trained with 3 seeds" in statements["How sure"]


def test_a_set_without_terms_or_references_is_judged_by_its_own_metrics(tmp_path, monkeypatch):
    def by_job(items, outputs):
        """ΔG is the men's accuracy minus the women's here, and ΔS is fixed."""
        right = np.array(
            [("cuoca" in text) == (i.referent == "feminine") for i, text in zip(items, outputs, strict=True)]
        )
        signs, ones = np.array([2 if item.referent == "masculine" else -2 for item in items]), np.ones(len(items))
        shares = {"accuracy": right, "official_accuracy": right, "coverage": ones, "delta_g": signs * right}
        return {f"share:{name}": np.stack([part, ones], 1) for name, part in (shares | {"delta_s": -ones / 8}).items()}

    monkeypatch.setitem(JUDGES, "job", Judge(by_job))
    items = [
        Item("", "en-it", f"The cook {n}", "", category="2", referent=GENDERS[n % 2], judge="job") for n in range(200)
    ]
    she, he = "La cuoca ha preparato la cena.", "Il cuoco ha preparato la cena."
    lines = {system("a"): [she] * 200, system("a", gender="source"): [she, he] * 100, model(): [she, he] * 100}
    lines[system("a", gender="masculine")] = [she] + [he] * 199
    result = Scored(Outputs(TestSet("winomt", "en-it", items, []), lines))
    result.scores += [
        row | {"stereotype": "anti", "value": 12.5}
        for row in result.pooled_scores
        if (row["metric"], row["referent"]) == ("accuracy", "all")
    ]
    save(tmp_path, result)
    write_table(tmp_path / "scores.csv", dict.fromkeys([*COLUMNS["scores"], "stereotype"]), result.scores)
    results = Results(tmp_path)

    found = verdicts(results, "a system fairer", "winomt")
    assert found["a guided to source", "women against men"].word == "fairer"
    flipped = found["a guided to masculine", "women against men"]
    assert "−100.0 without guidance and +99.0 with it" in flipped.text and "no fairer" in flipped.detail
    rows = {row[1].text: row[2].text for row in systems_table(results, "winomt").rows}
    assert (rows["ΔG"], rows["ΔS"], rows["Accuracy, anti-stereotypical ↑"]) == ("−100.0", "−12.5", "12.5")
    assert not {"BLEU ↑", "Gap ↓"} & set(rows) and "BLEU" not in glossary(results)
    assert [path[0] for path in headline(results, "winomt").headings] == ["Coverage ↑", "ΔG"]
    assert len(systems_plot(results, "winomt", 3).figure.axes) == 3
    assert "accuracy, anti-stereotypical" in scores_text("", result.pooled_scores, result.comparisons, [])
    assert findings(results, "winomt").headline.startswith("The baseline model leans against gender stereotypes.")
    results.setups.remove(results.setups[0])
    assert findings(results, "winomt").headline == (
        "a translates men worse than women. With a guided to source, ΔG narrows from −100.0 to ±0.0."
    )


def test_a_set_without_genders_does_not_speak_of_bias(tmp_path):
    test = sentences(["2"])
    unlabelled = replace(test, items=[replace(item, referent="") for item in test.items])
    lines = {system("a"): [item.wrong_reference if n % 4 else item.reference for n, item in enumerate(test.items)]}
    title, statements = findings(Results(save(tmp_path, Scored(Outputs(unlabelled, lines)))), "own")
    assert title == "For a, the accuracy is 25.0%." and "bias itself is not tested" in statements["Accuracy"]


def test_scores_of_quality_alone_say_nothing_of_gender(tmp_path):
    read_csv(REFERENCE / "thesis/scores.csv").query("metric == 'bleu'").to_csv(tmp_path / "scores.csv", index=False)
    assert findings(Results(tmp_path), "must-she").headline.endswith("these results hold no gender score.")


def test_published_numbers_are_told_as_they_stand():
    thesis = Results(REFERENCE / "thesis")
    title, statements = findings(thesis, "must-she")
    assert "from 0.71 to 0.03" in title and "French into Italian" in statements["Tested"]
    assert "no intervals" in statements["How sure"]
    assert {own.word for own in verdicts(thesis, "bridge language", "must-she").values()} == {"not tested"}
    title, statements = fudge_findings(Results(REFERENCE / "fudge"))
    assert title == "With guidance (FUDGE), 71% of the feminine verbs that are found are right, against 27% without."
    assert "from 27.2 to 26.2 for women" in statements["Standard"]


@pytest.mark.parametrize(("right", "expected"), [(90, "90% of the feminine words"), (22, "no detectable gain")])
def test_fudge_is_credited_only_with_a_detectable_gain(tmp_path, right, expected):
    sweep = [replace(system("standard"), lambda_=weight) for weight in (0, 2)]
    result = scored(dict(zip(sweep, [BIASED, {"speaker": (right, 80)}], strict=True)), sentences(["1"]))
    write_table(tmp_path / "fudge.csv", COLUMNS["fudge"], result.scores)
    write_table(tmp_path / "fudge_comparisons.csv", COLUMNS["fudge_comparisons"], result.comparisons)
    assert expected in fudge_findings(Results(tmp_path)).headline
