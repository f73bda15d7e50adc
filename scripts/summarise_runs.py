"""Summarise the output of "vitals judge --json", read from standard input.

It fails if no answer was valid.
"""

import json
import statistics
import sys
from collections import Counter, defaultdict
from typing import Any


def print_verdicts(runs: list[Any]) -> None:
    grades: defaultdict[str, Counter[str]] = defaultdict(Counter)
    faults = verified = 0
    for run in runs:
        for question, answer in run["verdict"].items():
            grades[question][answer["verdict"]] += 1
            if answer["verdict"] in ("fail", "partial"):
                faults += 1
                verified += not answer["unverified"]

    print(f"Fail or partial verdicts with a verified quote: {verified} of {faults}")
    for question, counts in sorted(grades.items()):
        tally = ", ".join(f"{count} {grade}" for grade, count in counts.most_common())
        print(f"  {question}: {tally}")


def print_costs(runs: list[Any]) -> None:
    seconds = [run["duration_ms"] / 1000 for run in runs]
    read = statistics.median(run["tokens"]["input"] for run in runs)
    written = statistics.median(run["tokens"]["output"] for run in runs)
    print(
        f"Seconds for a valid answer: median {statistics.median(seconds):.0f}, "
        f"from {min(seconds):.0f} to {max(seconds):.0f}"
    )
    print(f"Tokens for a valid answer: median {read:.0f} read, {written:.0f} written")


def main() -> None:
    sessions = [json.loads(line) for line in sys.stdin]
    runs = [session["runs"][-1] for session in sessions]
    if not runs:
        sys.exit("No session was judged.")
    valid = [run for run in runs if run["run_mode"] == "deep_success"]

    print(f"Valid answers: {len(valid)} of {len(runs)} ({len(valid) / len(runs):.0%})")
    causes = Counter(run["cause"] for run in runs if run["run_mode"] != "deep_success")
    for cause, count in causes.most_common():
        print(f"  {count} without a verdict: {cause}")
    if not valid:
        sys.exit(1)
    print_verdicts(valid)
    print_costs(valid)


if __name__ == "__main__":
    main()
