"""The plugin's settings, which `vitals install hermes` writes beside it."""

import json
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).absolute().parent
FILE = FOLDER / "settings.json"
REINSTALL = 'run "vitals install hermes"'


class VitalsError(Exception):
    """Something that the person should be told, in a sentence."""


@dataclass(frozen=True)
class Settings:
    binary: str
    state_root: str
    timeout_seconds: float = 25  # under the 30 that Hermes can allow a command


def load() -> Settings:
    """Read the file anew, so that a repair needs no restart."""
    try:
        values = json.loads(FILE.read_bytes())
    except (OSError, ValueError) as error:
        raise VitalsError(f"{FILE} can't be read ({error}); {REINSTALL}") from error
    if not isinstance(values, dict):
        raise VitalsError(f"{FILE} must hold a JSON object; {REINSTALL}")

    keys = Settings.__dataclass_fields__
    for key in values:
        if key not in keys:
            known = ", ".join(keys)
            raise VitalsError(f'{FILE}: unknown key "{key}"; the keys are {known}')
    for key in ("binary", "state_root"):
        path = values.get(key)
        if not isinstance(path, str) or not Path(path).is_absolute():
            raise VitalsError(f"{FILE}: {key} must be an absolute path; {REINSTALL}")
    settings = Settings(**values)
    seconds = settings.timeout_seconds
    if type(seconds) not in (int, float) or not 0 < seconds <= 3600:
        raise VitalsError(
            f"{FILE}: timeout_seconds must be a number above 0, up to 3600"
        )
    return settings


def _version() -> str:
    for line in (FOLDER / "plugin.yaml").read_text(encoding="utf-8").splitlines():
        key, _, value = line.partition(":")
        if key == "version":
            return value.strip()
    return "unknown"


# Read once: after an upgrade, a running Hermes still has the old code.
VERSION = _version()
