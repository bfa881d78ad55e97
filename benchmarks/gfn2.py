"""Time the gfn2 plugin against tblite, one thread each, and check every timed frame.

Both programs run at their default accuracy and restart from the frame before, and the times are
CPU times. Errors are against tblite at accuracy 1e-3.
"""

import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np
from ase import Atoms, units
from ase.io import iread
from ase.optimize import LBFGS
from rdkit import Chem
from rdkit.Chem import rdDistGeom, rdForceFieldHelpers
from tblite.ase import TBLite
from tblite.interface import Calculator

ROOT = Path(__file__).resolve().parent.parent
PATHS = ROOT / "plugins/gfn2/benches/paths"
TIGHT = 1e-3
HESSIAN_STEP = 0.005  # bohr


@dataclass
class Job:
    atoms: Atoms
    frames: np.ndarray  # frame, atom, axis; in bohr
    mode: Literal["path", "cold", "hessian"] = "path"
    charge: int = 0
    multiplicity: int = 1


@dataclass
class Outcome:
    seconds: float
    energies: np.ndarray
    gradients: np.ndarray  # frame, coordinate


def stored_path(name: str) -> Job:
    frames = list(iread(PATHS / f"{name}.xyz"))
    return Job(frames[0], np.array([frame.positions for frame in frames]) / units.Bohr)


def cold_starts() -> Job:
    path = stored_path("wilkinson_22")
    return Job(path.atoms, path.frames[::3], "cold")


def hessian() -> Job:
    """The end of the Wilkinson path, then a step forwards and back along each coordinate."""
    path = stored_path("wilkinson_22")
    centre = path.frames[-1]
    steps = HESSIAN_STEP * np.eye(centre.size).reshape(-1, *centre.shape)
    frames = [centre] + [centre + sign * step for step in steps for sign in (1, -1)]
    return Job(path.atoms, np.array(frames), "hessian")


def embed(molecule: Chem.Mol) -> Atoms:
    molecule = Chem.AddHs(molecule)
    rdDistGeom.EmbedMolecule(molecule, randomSeed=1, useRandomCoords=True)
    rdForceFieldHelpers.MMFFOptimizeMolecule(molecule, maxIters=500)
    numbers = [atom.GetAtomicNum() for atom in molecule.GetAtoms()]
    return Atoms(numbers, molecule.GetConformer().GetPositions())


def relaxation(atoms: Atoms, steps: int, charge: int = 0, multiplicity: int = 1) -> Job:
    """The steps that L-BFGS takes from a shaken geometry."""
    atoms.rattle(0.05, seed=1)
    atoms.calc = TBLite(charge=charge, multiplicity=multiplicity, verbosity=0)
    optimiser = LBFGS(atoms, logfile=None)
    frames = [atoms.positions / units.Bohr for _ in optimiser.irun(1e-3, steps)]
    return Job(atoms, np.array(frames), "path", charge, multiplicity)


def anion() -> Job:
    ibuprofenate = Chem.MolFromSmiles("CC(C)Cc1ccc(cc1)C(C)C(=O)[O-]")
    return relaxation(embed(ibuprofenate), 29, charge=-1)


def radical() -> Job:
    tempo = Chem.MolFromSmiles("CC1(C)CCCC(C)(C)N1[O]")
    return relaxation(embed(tempo), 29, multiplicity=2)


def ferrocene() -> Job:
    atoms = Atoms("Fe")
    for height in (1.65, -1.65):
        for angle in np.arange(5) * 2 * np.pi / 5:
            for symbol, radius in (("C", 1.21), ("H", 2.29)):
                atoms += Atoms(
                    symbol, [(radius * np.cos(angle), radius * np.sin(angle), height)]
                )
    return relaxation(atoms, 29)


def homolysis() -> Job:
    """The central bond of hexane, stretched from 1.5 to 6 Å."""
    hexane = embed(Chem.MolFromSmiles("CCCCCC"))
    nearest_carbon = hexane.get_all_distances()[:, :6].argmin(axis=1)
    frames = []
    for length in np.linspace(1.5, 6.0, 46):
        hexane.set_distance(
            2, 3, length, fix=0, indices=np.flatnonzero(nearest_carbon >= 3)
        )
        frames.append(hexane.positions / units.Bohr)
    return Job(hexane, np.array(frames))


def peptide() -> Job:
    return relaxation(embed(Chem.MolFromSequence("AGSV" * 5)), 4)


ROWS: dict[str, Callable[[], Job]] = {
    "wilkinson": partial(stored_path, "wilkinson_22"),
    "glutathione": partial(stored_path, "glutathione_37"),
    "tuftsin": partial(stored_path, "tuftsin_75"),
    "rhcl-pph3": partial(stored_path, "rhcl_pph3_104"),
    "cold": cold_starts,
    "hessian": hessian,
    "anion": anion,
    "radical": radical,
    "ferrocene": ferrocene,
    "homolysis": homolysis,
    "peptide": peptide,
}


def run_tblite(job: Job, accuracy: float) -> Outcome:
    energies, gradients = [], []
    start = time.process_time()
    for index, frame in enumerate(job.frames):
        if index == 0 or job.mode == "cold":
            unpaired = job.multiplicity - 1
            calculator = Calculator(
                "GFN2-xTB", job.atoms.numbers, frame, job.charge, unpaired
            )
            calculator.set("verbosity", 0)
            calculator.set("accuracy", accuracy)
            result = None
        calculator.update(frame)
        result = calculator.singlepoint(result)
        energies.append(result.get("energy"))
        gradients.append(result.get("gradient").ravel())
    return Outcome(time.process_time() - start, np.array(energies), np.array(gradients))


def run_afirhost(job: Job) -> Outcome:
    description = {
        "numbers": job.atoms.numbers.tolist(),
        "charge": job.charge,
        "multiplicity": job.multiplicity,
        "mode": job.mode,
        "frames": job.frames.reshape(len(job.frames), -1).tolist(),
    }
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "job.json"
        file.write_text(json.dumps(description))
        command = [
            "cargo",
            "bench",
            "-q",
            "--workspace",
            "--bench",
            "frames",
            "--",
        ]
        reply = json.loads(subprocess.check_output([*command, str(file)], cwd=ROOT))
    return Outcome(
        reply["seconds"], np.array(reply["energies"]), np.array(reply["gradients"])
    )


def wavenumbers(job: Job, outcome: Outcome) -> np.ndarray:
    """In cm⁻¹, with imaginary ones negative."""
    slopes = (outcome.gradients[1::2] - outcome.gradients[2::2]) / (2 * HESSIAN_STEP)
    roots = np.repeat(job.atoms.get_masses() * units._amu / units._me, 3) ** 0.5
    squares = np.linalg.eigvalsh(0.5 * (slopes + slopes.T) / np.outer(roots, roots))
    return np.sign(squares) * abs(squares) ** 0.5 * units.Hartree / units.invcm


def measure(job: Job) -> list[str]:
    reference = run_tblite(job, TIGHT)
    peer, ours = run_tblite(job, 1.0), run_afirhost(job)
    frequency_error = ""
    if job.mode == "hessian":
        expected = wavenumbers(job, reference)
        frequency_error = (
            f"{abs(wavenumbers(job, ours) - expected)[expected > 100].max():.2f}"
        )
    return [
        str(len(job.atoms)),
        str(len(job.frames)),
        *(f"{1e3 * outcome.seconds / len(job.frames):.2f}" for outcome in (peer, ours)),
        f"{peer.seconds / ours.seconds:.1f}",
        f"{abs(ours.energies - reference.energies).max():.0e}",
        f"{abs(ours.gradients - reference.gradients).max():.0e}",
        frequency_error,
    ]


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cell.rjust(11) for cell in cells) + " |", flush=True)


def print_table(rows: list[str]) -> None:
    print(
        "Times are per frame. The largest errors are in hartree, hartree/bohr and cm⁻¹.\n"
    )
    titles = ["row", "atoms", "frames", "tblite ms", "afirhost ms", "ratio"]
    titles += ["energy", "gradient", "frequency"]
    print_row(titles)
    print_row(["-" * 10 + ":"] * len(titles))
    for row in rows:
        print_row([row, *measure(ROWS[row]())])
