"""What the FUDGE experiment says of gender tags: first whether the tagged translator reacts, then whether it gains."""

from genderbridge.evaluation.trust import ALPHA, reacts_to_tag
from genderbridge.report.overview_tables import INTERVALS_NOTE
from genderbridge.report.results import Results, Score
from genderbridge.report.table import Cell, Table, score_cell
from genderbridge.report.wording import p_clause, sentences

_SPEAKERS = {"all": "Both", "feminine": "Female", "masculine": "Male"}
_HEADINGS = {
    "changed_by_tag": ("Outputs that", "change"),
    "contrastive_right_tag": ("Reference preferred", "Right tag ↑"),
    "contrastive_wrong_tag": ("Reference preferred", "Wrong tag ↓"),
    "delta_tag": ("Reference preferred", "Difference ↑"),
}


def _reactions(results: Results) -> dict[tuple[str, str], Score]:
    return {(row.referent, row.metric): Score(row.value, row.low, row.high) for row in results.fudge_tags.itertuples()}


def tags_table(results: Results) -> Table | None:
    """The table of `fudge_tags.csv`, if the results have one."""
    if not (scores := _reactions(results)):
        return None
    rows = [
        [Cell(name), *(score_cell(scores.get((gender, metric)), "").with_interval() for metric in _HEADINGS)]
        for gender, name in _SPEAKERS.items()
    ]
    caption = sentences(
        "Whether the tagged translator reacts to its tag (%), on sentences that show their speaker's gender.",
        "Each is given both tags. A reference is preferred if it is likelier than its twin in the other gender.",
        INTERVALS_NOTE,
    )
    return Table("fudge_tags", caption, ["Speakers"], list(_HEADINGS.values()), [rows])


def tags_verdict(results: Results) -> str:
    """Tags count as untested unless the right one clearly makes the reference likelier than the wrong one does."""
    scores = _reactions(results)
    changed, right, wrong, lead = (scores.get(("all", metric)) for metric in _HEADINGS)
    if not (changed and right and wrong and lead):
        return "Whether a tag alone helps is untested: the tagged translator's reaction to its tag was not measured."
    reaction = (
        f"Swapping the tag changes {changed.value:.0f}% of its outputs. It prefers the reference to its twin in "
        f"{right.value:.0f}% of sentences with the right tag, and in {wrong.value:.0f}% with the wrong one."
    )
    if not reacts_to_tag(changed.value, lead.low):
        return sentences(
            "Whether a tag alone helps is untested: the tagged translator reacts too little to its tag, if at all.",
            reaction,
        )
    return sentences("The tagged translator reacts to its tag.", reaction, _gain(results))


def _gain(results: Results) -> str:
    tests = results.fudge_comparisons.query(
        "question == 'tag' and category == '1' and referent == 'feminine' and metric == 'gamma_correct'"
    )
    if tests.empty:
        return "Whether it gains by that is untested."
    test = tests.iloc[0]
    change = f"the share of a woman's words about herself that come out right changes by {test.difference:+.0f} points"
    sure = f"beyond chance ({p_clause(test.p_adjusted)})" if test.p_adjusted < ALPHA else "not detectable"
    return f"With the tag and no guidance, {change}, which is {sure}."
