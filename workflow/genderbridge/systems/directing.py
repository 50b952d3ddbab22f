"""How each family of Hugging Face models is told which languages to translate between."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import langcodes

from genderbridge.core.errors import UserError
from genderbridge.languages.codes import standard_code
from genderbridge.systems.prompts import CHAT_PROMPT, filled

_CODE_TOKEN = re.compile("[a-z]{3}_[A-Z][a-z]{3}|[a-z]{2}_[A-Z]{2}")


class Directions(NamedTuple):
    prompt: str = "{sentence}"
    source_code: str = ""  # for the tokeniser
    target_code: str = ""
    forced: Mapping[str, int] = {}  # for `generate`
    codes: str = ""  # for the record


def directions_for(config: Any, tokenizer: Any, source: str, target: str, prompt: str | None) -> Directions:
    """A `prompt` of the user's replaces the model's own. Models with language codes take none."""
    if not config.is_encoder_decoder:
        if not tokenizer.chat_template:
            raise UserError(
                f"it is a {config.model_type} without a chat template, so neither a translator nor a chat model"
            )
        return Directions(filled(prompt or CHAT_PROMPT, source, target))
    if config.model_type == "marian":
        return _marian(tokenizer, source, target)
    if config.model_type in ("m2m_100", "nllb-moe", "mbart"):
        return _coded(tokenizer, source, target)
    return Directions(filled(prompt, source, target)) if prompt else _t5(config, tokenizer, source, target)


def _marian(tokenizer: Any, source: str, target: str) -> Directions:
    """Each model knows its own languages. One with several targets takes a token such as `>>ita<<` first."""
    tokens = {token[2:-2]: token for token in tokenizer.supported_language_codes}
    sides = {"from": (source, tokenizer.source_lang), "into": (target, None if tokens else tokenizer.target_lang)}
    for side, (wanted, own) in sides.items():
        # A group of languages, such as `ROMANCE` or `roa`, does not list its members.
        if own and len(standard_code(own)) == 2 and standard_code(own) != wanted:
            raise UserError(f"it translates {side} {own}, not {side} {wanted}")
    return Directions(f"{tokens[_own_code(tokens, target)]} {{sentence}}") if tokens else Directions()


def _coded(tokenizer: Any, source: str, target: str) -> Directions:
    """M2M100, NLLB and mBART: the source carries its language's token, and the output is made to start with its own."""
    ids = getattr(tokenizer, "lang_code_to_id", None) or {
        token: index for token, index in tokenizer.get_added_vocab().items() if _CODE_TOKEN.fullmatch(token)
    }
    first, second = _own_code(ids, source), _own_code(ids, target)
    # The first mBART starts its decoder with the token. The others write it first.
    option = "decoder_start_token_id" if type(tokenizer).__name__ == "MBartTokenizer" else "forced_bos_token_id"
    return Directions(source_code=first, target_code=second, forced={option: ids[second]}, codes=f"{first} to {second}")


def _t5(config: Any, tokenizer: Any, source: str, target: str) -> Directions:
    if f"<2{target}>" in tokenizer.get_vocab():  # MADLAD-400
        return Directions(f"<2{target}> {{sentence}}")
    tasks = {
        "-".join(pair.groups()): task["prefix"]
        for name, task in (getattr(config, "task_specific_params", None) or {}).items()
        if (pair := re.fullmatch("translation_(\\w+)_to_(\\w+)", name))
    }
    if tasks and f"{source}-{target}" not in tasks:
        raise UserError(f"it translates {', '.join(tasks)}, not {source}-{target}; to try it anyway, give a prompt")
    return Directions(
        tasks.get(f"{source}-{target}", filled("translate {source} to {target}: ", source, target)) + "{sentence}"
    )


def _own_code(codes: Iterable[str], language: str) -> str:
    """Of several, the one in the language's usual script: `zho_Hans` for `zh`."""
    script = langcodes.Language.get(language).maximize().script
    own = [code for code in codes if standard_code(code.partition("_")[0]) == language]
    if not own:
        raise UserError(f"it has no code for the language {language}")
    return min(own, key=lambda code: (not code.endswith(f"_{script}"), len(code), code))
