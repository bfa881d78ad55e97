"""Write paths.jsonl and frequencies.jsonl from tblite. See README.md in this folder."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from ase import Atoms
from ase.build import molecule
from ase.data import atomic_masses_common
from ase.io import read
from tblite.interface import Calculator, Result

HERE = Path(__file__).parent
BOHR = 0.529177210903


def single_point(atoms: Atoms, charge: int = 0, multiplicity: int = 1) -> Result:
    calculator = Calculator(
        "GFN2-xTB", atoms.numbers, atoms.positions / BOHR, charge, multiplicity - 1
    )
    calculator.set("verbosity", 0)
    calculator.set("accuracy", 1e-3)
    return calculator.singlepoint()


def frames() -> Iterator[tuple[str, Atoms, int, int]]:
    for atoms in read(HERE / "../../benches/paths/wilkinson_22.xyz", ":16"):
        yield "wilkinson", atoms, 0, 1
    for length in np.linspace(1.5, 7.3, 30):
        ethane = molecule("C2H6")
        ethane.set_distance(0, 1, length, fix=0, indices=[1, 5, 6, 7])
        yield "ethane-stretch", ethane, 0, 1
    for x in np.linspace(0.9, 1.5, 10):
        corners = [(0, 0, 0), (x, 0, 0), (0, 2.4 - x, 0), (x, 2.4 - x, 0)]
        yield "h4-rectangle", Atoms("H4", corners), 0, 1
    for length in np.linspace(1.8, 3.6, 10):
        chloromethane = molecule("CH3Cl")
        chloromethane.set_distance(0, 1, length, fix=0)
        yield "chloromethane-anion", chloromethane, -1, 2
    for distance in np.linspace(24.94, 25.02, 5) * BOHR:
        line = [(x, 0, 0) for x in (0, 2.6, distance - 2.6, distance)]
        yield "iodine-pair", Atoms("I4", line), 0, 1


def wavenumbers(atoms: Atoms, step: float, is_central: bool) -> list[float]:
    def gradient(index: int, shift: float) -> np.ndarray:
        moved = atoms.copy()
        moved.positions[divmod(index, 3)] += shift * BOHR
        return single_point(moved).get("gradient").ravel()

    back = -step if is_central else 0.0
    rows = [gradient(i, step) - gradient(i, back) for i in range(3 * len(atoms))]
    roots = np.repeat(atomic_masses_common[atoms.numbers] * 1822.888486209, 3) ** 0.5
    hessian = np.array(rows) / (step - back) / np.outer(roots, roots)
    squares = np.linalg.eigvalsh(0.5 * (hessian + hessian.T))
    return (np.sign(squares) * abs(squares) ** 0.5 * 219474.6313632).round(2).tolist()


def main() -> None:
    with open(HERE / "paths.jsonl", "w") as file:
        for number, (name, atoms, charge, multiplicity) in enumerate(frames()):
            result = single_point(atoms, charge, multiplicity)
            record = {
                "name": f"{name}-{number}",
                "symbols": atoms.get_chemical_symbols(),
                "positions_angstrom": atoms.positions.round(10).tolist(),
                "charge": charge,
                "multiplicity": multiplicity,
            }
            for key in ("energy", "gradient", "charges", "dipole"):
                record[key] = result.get(key).round(10).tolist()
            print(json.dumps(record, separators=(",", ":")), file=file)

    lines = (HERE / "reference.jsonl").read_text().splitlines()
    cases = {case["name"]: case for case in map(json.loads, lines)}
    with open(HERE / "frequencies.jsonl", "w") as file:
        for name, step, is_central in [
            ("wilkinson-reactants", 0.005, True),
            ("wilkinson-reactants", 0.005, False),
            ("wilkinson-5", 0.01, False),
        ]:
            atoms = Atoms(cases[name]["symbols"], cases[name]["positions_angstrom"])
            record = {"name": name, "step": step, "is_central": is_central}
            record["wavenumbers"] = wavenumbers(atoms, step, is_central)
            print(json.dumps(record), file=file)


if __name__ == "__main__":
    main()
