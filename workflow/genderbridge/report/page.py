"""The report as one HTML file that needs nothing else."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from genderbridge.report.answers import Answer
from genderbridge.report.results import SYNTHETIC_NOTE, Results
from genderbridge.report.systems import cautions
from genderbridge.report.table import Table


def to_html(
    results: Results,
    answers: Mapping[str, Sequence[Answer]],
    tables: Sequence[Table],
    pictures: Mapping[Path, str],
) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("page_data")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # Systems repeat sources and often agree, so each distinct text is stored once.
    codes, texts = results.examples.stack().factorize()
    examples = {
        "columns": list(results.examples.columns),
        "texts": list(texts),
        "rows": codes.reshape(results.examples.shape).tolist(),
    }
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.get_template("page.html").render(
        results=results,
        synthetic_note=SYNTHETIC_NOTE,
        answers=answers,
        cautions={test_set: cautions(results, test_set) for test_set in results.gender_sets},
        tables=tables,
        figures=[(b64encode(path.read_bytes()).decode(), caption) for path, caption in pictures.items()],
        examples=examples,
        fudge_examples=results.fudge_examples.to_dict("records"),
        provenance=results.provenance.to_dict("records"),
    )
