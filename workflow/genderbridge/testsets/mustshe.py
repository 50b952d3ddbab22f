"""Test sets in MuST-SHE's format: single files, their annotations, and the multiway release."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from genderbridge.core.errors import UserError
from genderbridge.core.items import GENDERS, SPEAKERS, UNKNOWN_SPEAKER, Item, Term
from genderbridge.core.lines import or_gzipped, unescaped
from genderbridge.core.pairs import draw, sentence_key
from genderbridge.core.tables import read_table, write_table

LANGUAGES = ("es", "fr", "it")
MAX_IMBALANCE = 1.05
PART = "part"  # the label that the optional column PART gives an item

_COLUMNS = ("ID", "LANG", "TALK", "SRC", "REF", "WRONG-REF", "SPEAKER", "GENDER", "CATEGORY", "GENDERTERMS")
_SPEAKERS = dict.fromkeys(("she", "she/her", "female", "woman", "women", "feminine", "f", "w"), "female")
_SPEAKERS |= dict.fromkeys(("he", "he/him", "male", "man", "men", "masculine", "m"), "male")
_REFERENTS = {"F": "feminine", "M": "masculine"}
_RELATED_SEPARATOR = " ||| "


def read_test_file(path: Path, direction: str, pos: Path | None = None, chains: Path | None = None) -> list[Item]:
    """Every row, in order, with those of categories 3 and 4: a system's output has a line for each."""
    required = ["REF", "CATEGORY", "GENDERTERMS", *(["ID"] if pos or chains else [])]
    items = [_item(row, direction, place) for place, row in read_table(path, required)]
    if not items:
        raise UserError(f"{path}: no rows under the header")
    if pos:
        items = _with_pos(_by_id(items, path), pos)
    if chains:
        items = _with_chains(_by_id(items, path), chains)
    return items


def write_test_file(path: Path, items: Iterable[Item]) -> None:
    rows = (
        {
            "ID": item.id,
            "LANG": item.target_language,
            "SRC": item.source,
            "REF": item.reference,
            "WRONG-REF": item.wrong_reference,
            "GENDER": {"female": "She", "male": "He"}.get(item.speaker, ""),
            "CATEGORY": item.category + item.referent[0].upper(),
            "GENDERTERMS": format_terms(item.terms),
            "RELATED": _RELATED_SEPARATOR.join(item.related),
            "PART": dict(item.labels).get(PART, ""),
        }
        for item in items
    )
    write_table(path, (*_COLUMNS, "RELATED", "PART"), rows)


def format_terms(terms: Iterable[Term]) -> str:
    return ";".join(f"{term.correct} {term.wrong}" for term in terms)


def _item(row: dict[str, str], direction: str, place: str) -> Item:
    label = re.fullmatch(r"([12]) ?([FM])|([34]).*", row["CATEGORY"].upper())
    if not label:
        raise UserError(f"{place}: CATEGORY is {row['CATEGORY']!r}; expected 1F, 1M, 2F, 2M, or 3 or 4")
    scored = label[1] is not None
    if scored and not row["REF"]:
        raise UserError(f"{place}: REF is empty")
    return Item(
        id=row.get("ID", ""),
        direction=direction,
        source=row.get("SRC", ""),
        reference=row["REF"],
        wrong_reference=row.get("WRONG-REF", ""),
        category=label[1] or label[3],
        referent=_REFERENTS.get(label[2], ""),
        speaker=_SPEAKERS.get(row.get("GENDER", "").lower(), UNKNOWN_SPEAKER if row.get("GENDER") else ""),
        terms=_terms(row["GENDERTERMS"], place) if scored else (),
        is_scored=scored,
        related=tuple(filter(None, row.get("RELATED", "").split(_RELATED_SEPARATOR))),
        labels=((PART, row["PART"]),) if row.get("PART") else (),
    )


def _terms(cell: str, place: str) -> tuple[Term, ...]:
    entries = [entry.split() for entry in unescaped(cell).split(";") if entry.strip()]
    if not entries:
        raise UserError(f"{place}: no gender terms; expected `correct wrong;correct wrong`")
    for forms in entries:
        if len(forms) != 2:
            raise UserError(f"{place}: the term {' '.join(forms)!r} is not a pair `correct wrong`")
    return tuple(Term(*forms) for forms in entries)


def _by_id(items: Iterable[Item], path: Path) -> dict[str, Item]:
    by_id: dict[str, Item] = {}
    for item in items:
        if item.id.lower() in by_id:
            raise UserError(f"{path}: the ID {item.id!r} is on more than one row")
        by_id[item.id.lower()] = item
    return by_id


def _annotations(items: dict[str, Item], path: Path, column: str) -> list[tuple[str, str, str]]:
    """Place, item id and cell of each row that annotates a scored item."""
    rows = [(place, row["ID"].lower(), row[column]) for place, row in read_table(path, ["ID", column])]
    if rows and not any(key in items for _, key, _ in rows):
        raise UserError(f"{path}: none of its IDs is in the test set; is it for another language?")
    return [(place, key, cell) for place, key, cell in rows if key in items and items[key].terms]


def _with_pos(items: dict[str, Item], path: Path) -> list[Item]:
    for place, key, cell in _annotations(items, path, "POS"):
        labels, terms = [label.strip().lower() for label in cell.strip("; ").split(";")], items[key].terms
        if len(labels) != len(terms):
            raise UserError(f"{place}: {len(labels)} parts of speech for the {len(terms)} terms of {key}")
        labelled = tuple(term._replace(pos=label) for term, label in zip(terms, labels, strict=True))
        items[key] = replace(items[key], terms=labelled)
    return list(items.values())


def _with_chains(items: dict[str, Item], path: Path) -> list[Item]:
    for place, key, cell in _annotations(items, path, "AGR-TERMS"):
        items[key] = replace(items[key], chains=(*items[key].chains, _terms(cell, place)))
    return list(items.values())


def direction_files(folder: Path, direction: str) -> dict[str, Path]:
    """`<direction>.tsv`, and its annotations if they are there, by their names in `read_test_file`."""
    optional = {kind: or_gzipped(folder / f"{direction}.{kind}.tsv") for kind in ("pos", "chains")}
    return {"path": or_gzipped(folder / f"{direction}.tsv")} | {k: p for k, p in optional.items() if p.exists()}


def read_directions(folder: Path, directions: Sequence[str]) -> list[Item]:
    items = []
    for direction in directions:
        files = direction_files(folder, direction)
        rows = read_test_file(direction=direction, **files)
        if unusable := [item for item in rows if item.is_scored and not item.source]:
            raise UserError(f"{files['path']}: no SRC to translate for the reference {unusable[0].reference!r}")
        items += rows
    return items


def release_files(folder: Path, directions: Sequence[str]) -> dict[str, Path]:
    """The files of a release by role. Annotation files are optional, and listed only if present."""

    def newest(pattern: str) -> Path:
        versions = [or_gzipped(folder / pattern.format(version)) for version in ("v1.2", "v1.2.1")]
        return next((path for path in reversed(versions) if path.exists()), versions[0])

    is_multiway = not all(direction.startswith("en-") for direction in directions)
    files = {"multilingual": newest("MULTILINGUAL_{}.tsv")} if is_multiway else {}
    for language in LANGUAGES if is_multiway else [direction.split("-")[1] for direction in directions]:
        files[language] = newest(f"MONOLINGUAL.{language}_{{}}.tsv")
        for kind in ("POS", "AGR"):
            if (path := newest(f"MuST-SHE_{{}}_{kind}.{language}.tsv")).exists():
                files[f"{kind}.{language}"] = path
    return files


def read_release(folder: Path, directions: Sequence[str]) -> list[Item]:
    """The thesis's multiway set. The source is the other language's correct reference.

    A study that only translates from English gets each language's whole file instead.
    """
    files = release_files(folder, directions)
    tables = {}
    for code in filter(files.__contains__, LANGUAGES):
        items = read_test_file(files[code], f"en-{code}", files.get(f"POS.{code}"), files.get(f"AGR.{code}"))
        tables[code] = _by_id(items, files[code])
    if "multilingual" not in files:
        return [item for table in tables.values() for item in table.values()]
    rows = _balanced(_shared_rows(files["multilingual"], tables))
    return [_directed(row, direction) for direction in directions for row in rows]


def _shared_rows(path: Path, tables: dict[str, dict[str, Item]]) -> list[dict[str, Item]]:
    rows = []
    for place, cells in read_table(path, [language.upper() for language in LANGUAGES]):
        ids = {language: cells[language.upper()].lower() for language in LANGUAGES}
        if {"", "null"} & set(ids.values()):
            continue
        if unknown := [key for language, key in ids.items() if key not in tables[language]]:
            raise UserError(f"{place}: the ID {unknown[0]} is not in its language's MONOLINGUAL file")
        row = {language: tables[language][key] for language, key in ids.items()}
        usable = all(item.is_scored and item.speaker in SPEAKERS for item in row.values())
        if usable and len({sentence_key(item.source) for item in row.values()}) == 1:
            rows.append(row)
    return rows


def _balanced(rows: list[dict[str, Item]]) -> list[dict[str, Item]]:
    ids = defaultdict(list)
    for row in rows:
        ids[row["it"].referent].append((row["it"].id,))
    most = int(MAX_IMBALANCE * min(len(ids[gender]) for gender in GENDERS))
    kept = {key for gender in GENDERS for (key,) in draw(ids[gender], most, "balance")}
    return [row for row in rows if row["it"].id in kept]


def _directed(row: dict[str, Item], direction: str) -> Item:
    source, target = direction.split("-")
    item = row[target]
    versions = [text for other in row.values() for text in (other.reference, other.wrong_reference)]
    return replace(
        item,
        direction=direction,
        source=item.source if source == "en" else row[source].reference,
        related=(item.source, *versions),
    )
