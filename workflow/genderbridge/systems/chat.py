"""A model behind an OpenAI-compatible server."""

import logging
import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import partial
from multiprocessing.pool import ThreadPool
from typing import Any
from urllib.parse import urlsplit

import requests

from genderbridge.core.errors import UserError
from genderbridge.core.lines import clean
from genderbridge.systems.answers import Answer
from genderbridge.systems.prompts import CHAT_PROMPT, filled, without_chatter
from genderbridge.systems.system import Answering, Options

TIMEOUT = 120
ATTEMPTS, FIRST_WAIT, LONGEST_WAIT = 6, 1.0, 900

_AT_ONCE = 4
_MOST_TOKENS = 2048


class _Temporary(UserError):
    """`wait` is the server's own word on when to ask again."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


class Chat(Answering):
    """One request for each sentence, so that no reply can shift another."""

    def __init__(self, name: str, model: str, options: Options) -> None:
        super().__init__(name, options)
        self.model, self._url = model, os.environ.get("OPENAI_BASE_URL", "").strip().rstrip("/")
        if urlsplit(self._url).scheme not in ("http", "https"):
            raise UserError(f"{name}: set OPENAI_BASE_URL to your server, such as http://localhost:8000/v1")
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise UserError("OPENAI_API_KEY holds a character that no key has")
        self._sampling: dict[str, Any] = {"temperature": 0, "max_tokens": _MOST_TOKENS}
        self._thread, self._not_before = threading.local(), 0.0

    def settings(self, source: str, target: str) -> dict[str, str]:
        server = urlsplit(self._url)
        return {
            "model": self.model,
            "server": f"{server.scheme}://{server.netloc.rpartition('@')[2]}{server.path}",
            "prompt": filled(self.options.prompt or CHAT_PROMPT, source, target),
            "sampling": f"temperature 0, at most {_MOST_TOKENS} tokens",
        }

    def translation_in(self, answer: str, sentence: str, target: str) -> str:
        return without_chatter(answer, sentence, target)

    def ask(self, sentences: Sequence[str], source: str, target: str) -> Iterator[tuple[str, Answer]]:
        """After a failure, no new request starts, and those under way are still waited for."""
        stop, failures = threading.Event(), list[UserError]()

        def answered(prompt: str, sentence: str) -> tuple[str, Answer | None]:
            try:
                return sentence, self._persist(prompt.replace("{sentence}", sentence), stop)
            except UserError as error:
                failures.append(error)
                stop.set()
                return sentence, None

        # Unlike an executor's, these threads do not hold up an interrupted exit.
        with ThreadPool(_AT_ONCE) as pool:
            try:
                results = pool.imap_unordered(partial(answered, self.settings(source, target)["prompt"]), sentences)
                yield from ((sentence, answer) for sentence, answer in results if answer)
            finally:
                stop.set()
        if failures:
            raise failures[0]

    def _persist(self, message: str, stop: threading.Event) -> Answer | None:
        attempts = 0.0
        while not stop.wait(max(0, self._not_before - time.monotonic())):
            if time.monotonic() < self._not_before:
                continue
            try:
                return self._request(message)
            except _Temporary as error:
                # A server that says when to come back is worth more patience.
                attempts += 1 if error.wait is None else 0.25
                if attempts >= ATTEMPTS or (error.wait or 0) > LONGEST_WAIT:
                    raise
                wait = FIRST_WAIT * 2 ** (attempts - 1) if error.wait is None else error.wait
                logging.getLogger(__name__).info(f"{self.name}: {error}; trying again in {wait:.0f} s")
                self._not_before = max(self._not_before, time.monotonic() + wait)
        return None

    def _request(self, message: str) -> Answer:
        if not hasattr(self._thread, "session"):
            self._thread.session = requests.Session()
        timeout, sampling = self.options.timeout or TIMEOUT, dict(self._sampling)
        try:
            response = self._thread.session.post(
                f"{self._url}/chat/completions",
                json={"model": self.model, "messages": [{"role": "user", "content": message}], **sampling},
                headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
                timeout=timeout,
                allow_redirects=False,  # the text goes to the server that the user named, and no other
            )
        except requests.Timeout:
            raise _Temporary(
                f"the server timed out after {timeout:g} s; if it is only slow, raise the timeout"
            ) from None
        except requests.RequestException as error:
            raise _Temporary(f"the connection to the server failed ({type(error).__name__})") from None
        if response.status_code == 400 and (refused := [name for name in sampling if name in response.text]):
            # Reasoning models take neither.
            self._sampling = {name: value for name, value in self._sampling.items() if name not in refused}
            return self._request(message)
        return self._answer_in(response, [name for name in ("temperature", "max_tokens") if name not in sampling])

    def _answer_in(self, response: requests.Response, refused: list[str]) -> Answer:
        said = clean(self._redacted(response.text))[:200]
        if response.status_code != 200:
            fault = f"the server answered {response.status_code} {self._redacted(response.reason)}: {said}"
            is_temporary = response.status_code >= 500 or response.status_code in (408, 409, 429)
            raise _Temporary(fault, _retry_after(response)) if is_temporary else UserError(fault)
        try:
            body = response.json()
            choice = body["choices"][0]
            text = self._redacted(choice["message"].get("content") or "")
        except (ValueError, LookupError, TypeError, AttributeError):
            raise _Temporary(f"the server's answer is no chat completion: {said}") from None
        if not text.strip() and choice.get("finish_reason") != "content_filter":
            raise _Temporary(f"the server's answer is empty: {said}")
        revision = [body.get("model"), body.get("system_fingerprint"), *(f"(refused {name})" for name in refused)]
        return Answer(text, self._redacted(" ".join(map(str, filter(None, revision)))))

    def _redacted(self, text: str) -> str:
        """Local servers take stand-ins such as `none`, which are no secret and may be words."""
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text


def _retry_after(response: requests.Response) -> float | None:
    value = response.headers.get("Retry-After", "")
    with suppress(ValueError):
        return max(0, float(value))
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(value).timestamp() - time.time())
    return None
