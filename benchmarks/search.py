"""Measure whole searches through the command line, and the kinetics on large networks."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release/afirhost"
PUBLISHED_EDGES = 6298  # Staub et al., Molecules 2023, 28, 4477

# What the Wilkinson network has to hold, with intact ligands.
LANDMARKS = {
    "dihydride": {"Cl[Rh]([PH3])([PH3])([PH3])([H])[H].C=C"},
    "ethylene complex": {
        "Cl[Rh]1([PH3])([PH3])([H])([H])CC1.P",
        "Cl[Rh]1([PH3])([PH3])([PH3])CC1.[H][H]",
    },
    "ethyl hydride": {
        "CC[Rh](Cl)([PH3])([PH3])[H].P",
        "CC[Rh](Cl)([PH3])([PH3])([PH3])[H]",
    },
    "ethane": {"Cl[Rh]([PH3])([PH3])[PH3].CC"},
}

Figures = Iterator[tuple[str, str]]


@dataclass
class Run:
    summary: dict[str, Any]
    network: dict[str, Any]
    wall_seconds: float
    peak_megabytes: float

    def first_path(self, structures: set[str]) -> int | None:
        found = (eq for eq in self.network["eqs"] if eq["structure"] in structures)
        return min((eq["path"] for eq in found), default=None)

    def yields(self, structures: set[str]) -> str:
        listed = self.summary["species"]
        shares = [row["yields"] for row in listed if row["structure"] in structures]
        return " / ".join(f"{100 * sum(column):.1f}" for column in zip(*shares))

    def bond_changing_steps(self) -> int:
        """Pairs of different species that an edge joins."""
        species = [eq["species"] for eq in self.network["eqs"]]
        edges = self.network["edges"]
        pairs = {frozenset((species[e["from"]], species[e["to"]])) for e in edges}
        return sum(len(pair) == 2 for pair in pairs)


def search(example: str, threads: int, **settings: int) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        command = [str(PROGRAM), "--config", str(ROOT / f"configs/{example}.toml")]
        command += ["--out", folder, "--threads", str(threads)]
        for key, value in settings.items():
            command += ["--set", f"search.{key}={value}"]
        start = time.perf_counter()
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(command, stdout=quiet, stderr=quiet)
        _, status, usage = os.wait4(process.pid, 0)
        wall_seconds = time.perf_counter() - start
        if status != 0:
            raise subprocess.CalledProcessError(status, command)
        return Run(
            json.loads((Path(folder) / "summary.json").read_text()),
            json.loads(subprocess.check_output([PROGRAM, "export", folder])),
            wall_seconds,
            usage.ru_maxrss / 1024,
        )


def costs(run: Run) -> Figures:
    summary = run.summary
    minutes = summary["cpu_seconds"] / 60
    sizes = [
        summary["paths"],
        len(summary["species"]),
        summary["eqs"],
        summary["edges"],
    ]
    yield "paths / species / EQs / edges", " / ".join(map(str, sizes))
    yield "gradients per path", f"{summary['gradients'] / summary['paths']:.0f}"
    yield "gradients per edge", f"{summary['gradients'] / summary['edges']:.0f}"
    yield "CPU seconds per edge", f"{summary['cpu_seconds'] / summary['edges']:.3f}"
    yield "species per CPU minute", f"{len(summary['species']) / minutes:.0f}"
    steps = run.bond_changing_steps()
    yield "bond-changing steps per CPU minute", f"{steps / minutes:.0f}"
    outside = 1 - summary["calculator_seconds"] / summary["cpu_seconds"]
    yield "time outside the calculator", f"{100 * outside:.1f} %"
    yield "wall time", f"{run.wall_seconds:.0f} s"
    yield "peak memory", f"{run.peak_megabytes:.0f} MB"


def shipped() -> Figures:
    """The Wilkinson example as it is, on two threads and on one."""
    two, one = search("wilkinson", threads=2), search("wilkinson", threads=1)
    if one.network != two.network:
        raise RuntimeError("one and two threads found different networks")
    yield from costs(two)
    yield "two threads against one", f"{one.wall_seconds / two.wall_seconds:.2f}"


def discovery() -> Figures:
    """The path that first finds each landmark, and the product's yields in %."""
    for seed in range(1, 6):
        run = search("wilkinson", threads=2, seed=seed)
        found = (f"{name} {run.first_path(it)}" for name, it in LANDMARKS.items())
        yields = run.yields(LANDMARKS["ethane"])
        yield f"Wilkinson, seed {seed}", f"{', '.join(found)}; yields {yields}"
    pentenal = {"C=CCCC=O"}
    for seed in range(1, 6):
        run = search("claisen", threads=2, seed=seed)
        found_at = f"pent-4-enal {run.first_path(pentenal)}"
        outcome = f"yield {run.yields(pentenal)}; {run.wall_seconds:.1f} s"
        yield f"Claisen, seed {seed}", f"{found_at}; {outcome}"


def large_network() -> Figures:
    """A Wilkinson network at least as large as the published one."""
    run = search("wilkinson", threads=2, max_paths=15_800)
    relaxed = sum(edge["converged"] for edge in run.network["edges"])
    yield f"converged edges (published: {PUBLISHED_EDGES})", str(relaxed)
    yield from costs(run)
    yield "ethane yields", run.yields(LANDMARKS["ethane"])


def kinetics() -> Figures:
    """The median and the slowest of the generated networks, at each size."""
    for states in (10_000, 100_000):
        command = ["cargo", "bench", "-q", "--workspace", "--bench", "scaling", "--"]
        table = subprocess.check_output([*command, str(states)], cwd=ROOT, text=True)
        rows = [line.split() for line in table.splitlines()[1:]]
        seconds = sorted(float(row[-4]) / 1e3 for row in rows)
        error = max(float(row[-3]) for row in rows)
        times = f"median {seconds[len(rows) // 2]:.3f} s, slowest {seconds[-1]:.3f} s"
        yield f"{states} EQs, {len(rows)} cases", f"{times}, largest error {error:.0e}"


ROWS: dict[str, Callable[[], Figures]] = {
    "search": shipped,
    "discovery": discovery,
    "network": large_network,
    "kinetics": kinetics,
}


def print_table(rows: list[str]) -> None:
    print("| row | measure | value |\n|---|---|---|")
    for row in rows:
        for measure, value in ROWS[row]():
            print(f"| {row} | {measure} | {value} |", flush=True)
