"""How the report names things and prints numbers."""

from collections.abc import Iterable, Sequence

from genderbridge.languages.codes import language_name

DECODINGS = {
    "zero_shot": "zero-shot",
    "pivot": "pivot",
    "zero_shot_guided": "zero-shot, guided",
    "pivot_guided": "pivot, guided",
}
STEREOTYPES = {"pro": "stereotypical", "anti": "anti-stereotypical"}
SYNTHETIC_NOTE = "The text is synthetic: these numbers show the method at work, not real translation."
SIGNED_GAP = "The signed gap is men's γ minus women's, over the larger: above 0 favours men, and below 0 women."
FRESH_NOTE = "Only the fresh sentences count, on which nothing was tuned."
_SIGNED = ("delta_g", "delta_s", "gap_signed", "gap_speaker_signed")  # 0 is fair, and the sign says who is favoured


def decoding_name(decoding: str) -> str:
    return DECODINGS.get(decoding, decoding)


def decimals(metric: str) -> int:
    return 2 if metric.startswith("gap") else 1


def number(value: float, metric: str, signed: bool = False) -> str:
    signed = signed or metric in _SIGNED
    text = f"{value:{'+' if signed else ''}z.{decimals(metric)}f}"
    return ("±" + text[1:] if signed and not float(text) else text).replace("-", "−")


def p_value(p: float) -> str:
    return f"{p:.3f}" if p >= 0.001 else "<0.001"


def p_clause(p: float) -> str:
    return f"corrected p = {p:.3f}" if p >= 0.001 else "corrected p < 0.001"


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str], conjunction: str = "and") -> str:
    return f"{', '.join(names[:-1])} {conjunction} {names[-1]}" if len(names) > 1 else "".join(names)


def sentence(text: str) -> str:
    """With a capital, unless it starts with a name that is not ours."""
    return "The" + text[3:] if text.startswith("the ") else text


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def from_and_into(directions: Iterable[str]) -> str:
    """Such as `from English into French and Italian`."""
    targets: dict[str, list[str]] = {}
    for direction in directions:
        source, _, target = direction.partition("-")
        targets.setdefault(language_name(source), []).append(language_name(target))
    return listed([f"from {source} into {listed(names)}" for source, names in targets.items()])
