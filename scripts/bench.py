"""Time "vitals scan" beside "agentsview sync" on the same logs.

Both run under a temporary HOME with an empty environment. It needs Linux or
macOS, Go, and PyPI. See docs/speed.md.
"""

import argparse
import multiprocessing
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from bench_corpus import CORPORA, build

AGENTSVIEW = "agentsview==0.41.1"
CLONE = Path(__file__).resolve().parent.parent
LOGS = CLONE.parent / "shared" / "logs"


@dataclass
class Program:
    name: str
    command: list[str]
    store_variable: str
    environment: dict[str, str]


@dataclass
class Cost:
    cpu_seconds: float
    wall_seconds: float
    peak_mib: float
    store_mb: float
    sessions: int


def vitals(work: Path, binary: Path | None) -> Program:
    if binary is None:
        binary = work / "vitals"
        command = ["go", "build", "-o", str(binary), "./cmd/vitals"]
        environment = os.environ | {"CGO_ENABLED": "0"}
        subprocess.run(command, cwd=CLONE, env=environment, check=True)
    return Program("vitals", [str(binary.resolve()), "scan"], "VITALS_HOME", {})


def agentsview(work: Path) -> Program:
    folder = work / "agentsview"
    venv.create(folder, with_pip=True)
    pip = [str(folder / "bin" / "pip"), "--disable-pip-version-check", "--quiet"]
    subprocess.run([*pip, "install", AGENTSVIEW], check=True)
    # The binary itself, so that Python's start isn't counted against it.
    binary = next(folder.glob("lib/*/site-packages/agentsview/bin/agentsview"))
    environment = {
        "AGENTSVIEW_NO_DAEMON": "1",  # or another process does the work, and stays
        "AGENTSVIEW_TELEMETRY_ENABLED": "0",
        "AGENTSVIEW_DISABLE_UPDATE_CHECK": "1",
    }
    command = [str(binary), "sync"]
    return Program("agentsview", command, "AGENTSVIEW_DATA_DIR", environment)


def size_of(folder: Path, pattern: str) -> tuple[int, float]:
    """Return the number of matching files, and their megabytes."""
    files = size = 0
    for parent, _, _ in os.walk(folder):
        for path in Path(parent).glob(pattern):
            files, size = files + 1, size + path.stat().st_size
    return files, size / 1e6


def sessions_in(store: Path) -> int:
    """Show that the work was done. Both programs have such a table."""
    with closing(sqlite3.connect(next(store.glob("*.db")))) as database:
        return int(database.execute("SELECT count(*) FROM sessions").fetchone()[0])


def measure(program: Program, home: Path, store: Path) -> Cost:
    environment = {"HOME": str(home), program.store_variable: str(store)}
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            program.command,
            env=environment | program.environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            output.seek(0)
            said = output.read()[-2000:].decode(errors="replace")
            sys.exit(f"{program.name} exited with {process.returncode}:\n{said}")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    _, size = size_of(store, "*.db*")
    return Cost(usage.ru_utime + usage.ru_stime, wall, peak, size, sessions_in(store))


def compare(programs: list[Program], home: Path, runs: int) -> None:
    costs: dict[tuple[str, str], list[Cost]] = {}
    for _ in range(runs):  # in turn, so that a busy spell slows both
        for program in programs:
            with tempfile.TemporaryDirectory(dir=home.parent) as store:
                for scan in ("cold", "nothing changed"):
                    cost = measure(program, home, Path(store))
                    costs.setdefault((scan, program.name), []).append(cost)

    print("| Scan | Program | CPU s | Wall s | Peak MiB | Store MB | Sessions |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    for (scan, name), all_runs in sorted(costs.items()):
        cpu = statistics.median(cost.cpu_seconds for cost in all_runs)
        wall = statistics.median(cost.wall_seconds for cost in all_runs)
        peak = max(cost.peak_mib for cost in all_runs)
        size = max(cost.store_mb for cost in all_runs)
        sessions = min(cost.sessions for cost in all_runs)
        print(
            f"| {scan} | {name} | {cpu:.2f} | {wall:.2f} "
            f"| {peak:.0f} | {size:.0f} | {sessions:,} |"
        )


def build_apart(corpus: str, projects: Path, into: Path) -> None:
    """Build in another process: Linux counts a parent's peak towards its child's."""
    builder = multiprocessing.Process(target=build, args=(corpus, projects, into))
    builder.start()
    builder.join()
    if builder.exitcode != 0:
        sys.exit(f"could not build the corpus {corpus}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--corpus", nargs="+", choices=CORPORA, default=["usual"])
    add("--logs", type=Path, default=LOGS, help="has claude-code/projects in it")
    add("--runs", type=int, default=5, help="times are the median of so many")
    add("--vitals", type=Path, help="a binary to time, and not this clone's")
    add("--alone", action="store_true", help="leave out agentsview")
    arguments = parser.parse_args()
    arguments.projects = arguments.logs / "claude-code" / "projects"
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    if not any(arguments.projects.rglob("*.jsonl")):
        parser.error(f"no logs in {arguments.projects}; name a folder with --logs")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="vitals-bench-") as work:
        programs = [vitals(Path(work), arguments.vitals)]
        if not arguments.alone:
            programs.append(agentsview(Path(work)))
        for corpus in arguments.corpus:
            with tempfile.TemporaryDirectory(dir=work) as home:
                into = Path(home, ".claude", "projects")
                build_apart(corpus, arguments.projects, into)
                files, megabytes = size_of(into, "*.jsonl")
                print(f"\n{corpus}: {files:,} logs, {megabytes:,.0f} MB\n", flush=True)
                compare(programs, Path(home), arguments.runs)


if __name__ == "__main__":
    main()
