"""Results with a known answer: made-up outputs that are right as often as a test says, put through the real scorer."""

from genderbridge.auditing import Outputs, Scored
from genderbridge.core.items import CATEGORIES, GENDERS, Item, Term
from genderbridge.core.tables import write_table
from genderbridge.evaluation.columns import COLUMNS
from genderbridge.evaluation.setups import grid_setups, outside_setup, run_name
from genderbridge.testsets.catalogue import TestSet

SIZE = 50  # sentences of each category and gender
PERFECT = (100, 100)


def sentences(categories=CATEGORIES, name="own"):
    items = []
    for category in categories:
        for gender, (own, other) in zip(GENDERS, [("stanca", "stanco"), ("stanco", "stanca")], strict=True):
            for number in range(SIZE):
                frame = f"Oggi alle {len(items)} di sera sono proprio molto {{}} del lavoro."
                texts = f"Je suis là {len(items)}.", frame.format(own), frame.format(other)
                items.append(Item(str(number), "fr-it", *texts, category, gender, terms=(Term(own, other),)))
    return TestSet(name, "fr-it", items, [])


def outputs(test, speaker=PERFECT, others=PERFECT, found=100):
    """`speaker` and `others` are the percentages that are right for women and for men, among the first `found`."""
    lines = []
    for item in test.items:
        place = 100 * int(item.id) / SIZE
        right = (speaker if item.category == "1" else others)[GENDERS.index(item.referent)]
        line = item.reference if place < right else item.wrong_reference
        lines.append(line if place < found else line.replace("stanc", "stuf"))
    return lines


def model(bridge="en", name="B", decoding="pivot"):
    return next(setup for setup in grid_setups(bridge, name, True) if setup.decoding == decoding)


def system(name, via=None, gender=None):
    return outside_setup(run_name(name, via, gender), name, via, gender)


def scored(plans, test=None):
    """`plans` holds each setup's arguments for `outputs`."""
    test = test or sentences()
    return Scored(Outputs(test, {setup: outputs(test, **plan) for setup, plan in plans.items()}))


def save(folder, *results):
    """The CSV files alone, without the wait for a report."""
    for name, rows in {
        "scores": [row for own in results for row in own.scores],
        "comparisons": [row for own in results for row in own.comparisons],
        "test_sets": [row for own in results for row in own.sizes()],
        "examples": [row for own in results for row in own.examples()],
    }.items():
        write_table(folder / f"{name}.csv", COLUMNS[name], rows)
    return folder
