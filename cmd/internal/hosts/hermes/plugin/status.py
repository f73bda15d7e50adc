"""vitals' own health. It is told here too, since the binary may be what is wrong."""

from . import activity, bridge, settings


def describe(home: str) -> str:
    earlier = activity.last_failure()
    try:
        reply = bridge.ask("status", home)
    except settings.VitalsError as error:
        return (
            f"vitals is not working: {error}\n"
            "Hermes carries on, and its sessions are scored once this is put right."
        )
    lines = [reply.get("text"), reply.get("warning")]
    if earlier:
        lines.append(f"The plugin's last failure: {earlier}")
    return "\n".join(filter(None, lines))
