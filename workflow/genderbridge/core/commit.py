"""Which commit of genderbridge is running."""

import json
import subprocess
from importlib.metadata import distribution

from genderbridge.core.paths import WORKFLOW_ROOT


def running_commit() -> str:
    """Its hash, and whether the code has changed since."""
    if not (WORKFLOW_ROOT / ".git").exists():
        origin = json.loads(distribution("genderbridge").read_text("direct_url.json") or "{}")
        return str(origin.get("vcs_info", {}).get("commit_id", "unknown: not installed from git"))
    try:
        commit, changes = _git("rev-parse", "HEAD"), _git("status", "--porcelain", "--", "workflow", "Snakefile")
    except (OSError, subprocess.CalledProcessError):
        return "unknown: git could not read the checkout"
    return f"{commit} with uncommitted changes" if changes else commit


def _git(*arguments: str) -> str:
    command = ["git", "--no-optional-locks", "-C", str(WORKFLOW_ROOT), *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
