"""Keep one comment on a pull request up to date. The Action runs this when it is asked to.

Usage: python -m ontoloki.gate.pull_request NUMBER KEY CHECK_MD
The token and the repository come from GitHub's environment variables.
"""

import hashlib
import json
import os
import sys
from http.client import HTTPException
from itertools import count
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

from ontoloki.base.outline import one_line

_PAGE = 100
_COULD_NOT_RUN = "## ontoloki could not run\n\nThe job's summary gives the reason.\n"


def post_comment(issues: str, token: str, number: int, key: str, text: str) -> None:
    """`issues` is the address of the repository's issues. Each key has a comment of its own."""
    marker = f"<!-- ontoloki {hashlib.sha256(key.encode()).hexdigest()[:12]} -->\n"
    body = {"body": marker + text}
    for page in count(1):
        comments = _call("GET", f"{issues}/{number}/comments?per_page={_PAGE}&page={page}", token)
        for comment in comments:
            # Anyone can paste the marker, and the token could overwrite what they wrote.
            is_ours = (comment["user"] or {}).get("type") == "Bot"
            if is_ours and comment["body"].startswith(marker):
                _call("PATCH", f"{issues}/comments/{comment['id']}", token, body)
                return
        if len(comments) < _PAGE:
            break
    _call("POST", f"{issues}/{number}/comments", token, body)


def _call(method: str, address: str, token: str, body: object = None) -> Any:
    headers = {"Accept": "application/vnd.github+json", "Content-Type": "application/json"}
    request = Request(address, json.dumps(body).encode() if body else None, headers, method=method)
    request.add_unredirected_header("Authorization", f"Bearer {token}")
    with urlopen(request, timeout=30) as response:
        return json.load(response)


def main(number: str, key: str, file: str) -> None:
    # An earlier "passed" must not stay up after a run that broke.
    text = Path(file).read_text("utf-8") if Path(file).is_file() else _COULD_NOT_RUN
    issues = f"{os.environ['GITHUB_API_URL']}/repos/{os.environ['GITHUB_REPOSITORY']}/issues"
    try:
        post_comment(issues, os.environ["GITHUB_TOKEN"], int(number), key, text)
    except (OSError, HTTPException, ValueError) as error:
        print(
            f"::notice title=ontoloki::No comment was posted ({one_line(str(error))}). It needs the"
            " permission 'pull-requests: write', which a fork's pull request does not get."
            " The review is in the job's summary."
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
