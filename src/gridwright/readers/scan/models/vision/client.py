"""One question about one picture, to a chat completions endpoint."""

import io
import json
import os
import re
import time
from base64 import b64encode
from typing import Any

import httpx2
from PIL.Image import Image

from gridwright.errors import OptionError, SourceError
from gridwright.options import Options

_PATH = "/chat/completions"
_PASSING_TROUBLE = {408, 409, 429, 500, 502, 503, 504, 529}
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 60  # seconds
_PATIENCE = 10  # times the timeout: a model writes a long table for minutes
_ABOUT_THE_PICTURE = re.compile(
    "content_filter|content_policy|context_(?:size|length)|context (?:size|length|window)"
)
_LONGER_SIDE = 2048  # pixels; hosted models shrink anything larger


class NoAnswer(Exception):
    """The model gave nothing usable for this picture. Another may fare better."""


def endpoint(options: Options) -> httpx2.URL:
    try:
        url = httpx2.URL(options.vision_url or "")
    except httpx2.InvalidURL:
        url = httpx2.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise OptionError("vision_url is the API's base URL, such as http://localhost:11434/v1")
    if not options.vision_model:
        raise OptionError("vision_url needs vision_model, the name of the model to ask")
    return url.copy_with(path=url.path.rstrip("/").removesuffix(_PATH) + _PATH)


def ask(question: str, picture: Image, options: Options) -> str:
    image = {"url": _data_url(picture), "detail": "high"}
    content = [{"type": "text", "text": question}, {"type": "image_url", "image_url": image}]
    request = {"model": options.vision_model, "messages": [{"role": "user", "content": content}]}
    return _answer(_post(request, options))


def _data_url(picture: Image) -> str:
    fitted, file = picture.copy(), io.BytesIO()
    fitted.thumbnail((_LONGER_SIDE, _LONGER_SIDE))
    fitted.info.clear()
    fitted.save(file, "PNG")
    return f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"


def _key(options: Options) -> str:
    key = os.environ.get(options.vision_key_env, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise OptionError(f"the key in {options.vision_key_env} has a character that HTTP forbids")
    return key


def _post(request: dict[str, Any], options: Options) -> Any:
    """Trouble that will hit every page is an error. Trouble that may pass is `NoAnswer`."""
    for tries in range(options.retries + 1):
        reply, body = _once(request, options)
        status = reply.status_code
        if reply.is_success:
            return body
        error = _error_in(body)
        code, message = error.get("code"), _safe_message(error, _key(options))
        reason = f"HTTP {status}{message and ': '}{message}"
        if _is_about_this_picture(status, error):
            break
        if status not in _PASSING_TROUBLE or code == "insufficient_quota":
            hint = f"; the key is read from {options.vision_key_env}" * (status in (401, 403))
            raise SourceError(f"the vision endpoint answered {reason}{hint}")
        pause = _asked_pause(reply.headers, error) or min(_FIRST_PAUSE * 2**tries, _LONGEST_PAUSE)
        if tries == options.retries or pause > _LONGEST_PAUSE:
            break
        time.sleep(pause)
    raise NoAnswer(reason)


def _once(request: dict[str, Any], options: Options) -> tuple[httpx2.Response, Any]:
    """A redirect is not followed: the page and the key go only where the user said."""
    url, key = endpoint(options), _key(options)
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    timeout = httpx2.Timeout(options.timeout, read=_PATIENCE * options.timeout)
    body = bytearray()
    try:
        with httpx2.stream("POST", url, json=request, headers=headers, timeout=timeout) as reply:
            for chunk in reply.iter_bytes():
                body += chunk
                options.limits.check("body_bytes", len(body))
    except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
        raise SourceError(f"cannot reach the vision endpoint at {url.host} ({error})") from None
    except httpx2.HTTPError as error:
        raise NoAnswer(f"the connection failed ({type(error).__name__})") from None
    try:
        return reply, json.loads(body)
    except (ValueError, RecursionError):
        return reply, None


def _error_in(body: Any) -> dict[str, Any]:
    """Gemini wraps it in a list, and Ollama may give only its message."""
    match body:
        case [first, *_]:
            return _error_in(first) if isinstance(first, dict) else {}
        case {"error": dict(error)}:
            return error
        case {"error": message}:
            return {"message": message}
    return body if isinstance(body, dict) else {}


def _is_about_this_picture(status: int, error: dict[str, Any]) -> bool:
    """It is filtered, or too large. llama.cpp says so in `type`, and OpenAI in `code`."""
    said = " ".join(str(error.get(key)) for key in ("code", "type", "message"))
    return status == 413 or _ABOUT_THE_PICTURE.search(said) is not None


def _safe_message(error: dict[str, Any], key: str) -> str:
    message = str(error.get("message") or "")
    return _one_line(message.replace(key, "***") if key else message)


def _one_line(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))[:200]


def _asked_pause(headers: httpx2.Headers, error: dict[str, Any]) -> float:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if (asked := headers.get(name, "")).replace(".", "", 1).isdecimal():
            return float(asked) * unit
    details = json.dumps(error.get("details"))  # Gemini's
    delay = re.search(r'"retryDelay": "(\d+(?:\.\d+)?)s"', details)
    return float(delay[1]) if delay else 0


def _answer(body: Any) -> str:
    match body:
        case {"choices": [{"finish_reason": "length"}, *_]}:
            raise NoAnswer("its reply was cut off at the model's token limit")
        case {"choices": [{"finish_reason": str(reason)}, *_]} if reason.startswith(
            "content_filter"
        ):
            raise NoAnswer("the endpoint's content filter withheld the reply")
        case {"choices": [{"message": {"refusal": str(refusal)}}, *_]} if refusal:
            raise NoAnswer(f"it refused: {_one_line(refusal)}")
        case {"choices": [{"message": {"content": str(text)}}, *_]}:
            return text
        case {"choices": [{"message": {"content": list(parts)}}, *_]}:
            return "".join(str(part.get("text", "")) for part in parts if isinstance(part, dict))
    raise NoAnswer("its reply is not a chat completion")
