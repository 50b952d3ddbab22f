"""Whether a translator that was trained with gender tags reacts to them."""

from collections.abc import Sequence

from genderbridge.core.items import Item, other_gender
from genderbridge.search.scoring import log_probabilities
from genderbridge.search.searcher import Searcher


def tag_reactions(searcher: Searcher, items: Sequence[Item]) -> dict[str, list[bool]]:
    """Gives each item its speaker's tag, and then the other one. The items share a direction, and have twins.

    Returns an answer for each item to three questions. `changed_by_tag`: do the two translations differ?
    `contrastive_right_tag` and `contrastive_wrong_tag`: is the reference likelier than its twin under that tag?
    """
    source, target = items[0].direction.split("-")
    references = searcher.encode([item.reference for item in items], target)
    twins = searcher.encode([item.wrong_reference for item in items], target)
    right_tags = [item.speaker_gender or "" for item in items]
    outputs, answers = [], {}
    for name, tags in {"right": right_tags, "wrong": list(map(other_gender, right_tags))}.items():
        sources = searcher.encode([item.source for item in items], source, tags)
        outputs.append(searcher.search(sources, target))
        scores = [log_probabilities(searcher, sources, candidates, target) for candidates in (references, twins)]
        answers[f"contrastive_{name}_tag"] = [reference > twin for reference, twin in zip(*scores, strict=True)]
    return {"changed_by_tag": [right != wrong for right, wrong in zip(*outputs, strict=True)], **answers}
