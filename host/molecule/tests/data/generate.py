"""Writes isomers.jsonl, minima.jsonl and thermochemistry.jsonl. Needs rdkit, ase and tblite.

Positions are in Å, Hessians in hartree/bohr² and energies in hartree.
"""

import json
from pathlib import Path

import numpy as np
from ase import Atoms, units
from ase.build import molecule
from ase.data import atomic_masses_common
from ase.optimize import BFGS
from ase.thermochemistry import IdealGasThermo
from ase.vibrations import VibrationsData
from rdkit import Chem
from rdkit.Chem import AllChem
from rdkit.Chem.EnumerateStereoisomers import EnumerateStereoisomers
from tblite.ase import TBLite

STRUCTURES = [
    r"C=CCCC=O",
    r"C=CCOC=C",
    r"CC(O)C(O)C",
    r"OC(=O)C(O)C(O)C(O)C(=O)O",
    r"OC1C(O)C(O)C(O)C(O)C1O",
    r"CC1CCC(C)CC1",
    r"CC1CC(C)CC(C)C1",
    r"FC1C(F)C(F)C1F",
    r"CC=CC",
    r"CC=CC=CF",
    r"CC=NC",
    r"C/C=N/[H]",
    r"C/C=N\[H]",
    r"CC(C)=CC",
    r"CC(C)=NO",
    r"CC=CC(O)C=CC",
    r"C1CCC2CCCCC2C1",
    r"C1CCC(C1)C1CCCC1",
    r"C1=CCCCCCC1",
    r"CC(C)C(O)C(C)C",
    r"CC(O)CS(C)=O",
    r"CC(O)CP(C)CC",
    r"OC(C1CC1)C1CC1",
    r"CC(O)N(C)CC",
    r"CC1CC2CCC1C2",
    r"CNC(C)=O",
    r"C1C2CC1C2",
    r"c1ccc2ccccc2c1",
]


def write(name, records):
    lines = (json.dumps(record, separators=(",", ":")) + "\n" for record in records)
    Path(__file__).with_name(name).write_text("".join(lines))


def geometry(name, atoms, decimals):
    positions = atoms.positions.ravel().round(decimals).tolist()
    return {"name": name, "numbers": atoms.numbers.tolist(), "positions": positions}


def isomers():
    """Two MMFF conformers of every stereoisomer, with RDKit's bonds and InChI keys."""
    for smiles in STRUCTURES:
        for isomer in EnumerateStereoisomers(Chem.MolFromSmiles(smiles)):
            mirror = Chem.Mol(isomer)
            for atom in mirror.GetAtoms():
                atom.InvertChirality()
            full = Chem.AddHs(isomer)
            for seed in (1, 2):
                if AllChem.EmbedMolecule(full, randomSeed=seed, maxAttempts=20) < 0:
                    break
                AllChem.MMFFOptimizeMolecule(full, maxIters=2000)
                numbers = [atom.GetAtomicNum() for atom in full.GetAtoms()]
                atoms = Atoms(numbers, full.GetConformer().GetPositions())
                bonds = [
                    sorted((b.GetBeginAtomIdx(), b.GetEndAtomIdx()))
                    for b in full.GetBonds()
                ]
                yield geometry(Chem.MolToSmiles(isomer), atoms, 2) | {
                    "bonds": sorted(bonds),
                    "classes": list(
                        Chem.CanonicalRankAtoms(
                            full, breakTies=False, includeChirality=False
                        )
                    ),
                    "structure": Chem.MolToInchiKey(isomer)[:14],
                    "stereoisomer": min(
                        Chem.MolToInchiKey(m, "/FixedH") for m in (isomer, mirror)
                    ),
                }


def relax(atoms, charge=0, multiplicity=1, fmax=0.005):
    atoms.calc = TBLite(
        charge=charge, multiplicity=multiplicity, accuracy=0.01, verbosity=0
    )
    assert BFGS(atoms, logfile=None).run(fmax=fmax, steps=500)
    return atoms


def with_inverse(half, centre=None):
    return Atoms(centre) + half + Atoms(half.numbers, -half.positions)


def ring(symbol, count, radius, z):
    angles = 2 * np.pi * np.arange(count) / count
    return Atoms(
        [symbol] * count, [(radius * np.cos(a), radius * np.sin(a), z) for a in angles]
    )


def minima():
    """GFN2-xTB stationary points whose bonds plain distance rules get wrong."""
    pentacarbonyl = Atoms("CrCO", [(0, 0, 1.7), (0, 0, 3.5), (0, 0, 4.7)])
    pentacarbonyl += ring("C", 4, 1.9, 1.7) + ring("O", 4, 3.05, 1.7)
    dicarbonyl = [
        (1.7, 0, 0),
        (0, 1.7, 0),
        (3, 1.3, 0),
        (3, -1.3, 0),
        (3.8, 2.1, 0),
        (3.8, -2.1, 0),
    ]
    water_dimer = [
        (-1.5, 0, 0),
        (-1.9, 0.8, 0),
        (-0.55, 0.1, 0),
        (1.35, 0, 0),
        (1.7, -0.4, 0.8),
        (1.7, -0.4, -0.8),
    ]
    formate = [(0, 0, -2.5), (0, 0, 0), (0, 0, 1.1), (1.1, 0, -0.6), (-1.1, 0, -0.6)]
    bridged = np.array([(0.88, 0, 0), (0, 0.97, 0), (1.46, 0, 1.04), (1.46, 0, -1.04)])
    starts = [
        ("dihydrogen", 0, molecule("H2")),
        ("difluorine", 0, molecule("F2")),
        ("water dimer", 0, Atoms("OH2OH2", water_dimer)),
        ("bifluoride", -1, with_inverse(Atoms("F", [(1.15, 0, 0)]), Atoms("H"))),
        ("diborane", 0, with_inverse(Atoms("BH3", bridged))),
        ("aluminium chloride dimer", 0, with_inverse(Atoms("AlCl3", 1.75 * bridged))),
        (
            "lithium fluoride dimer",
            0,
            with_inverse(Atoms("LiF", [(1.1, 0, 0), (0, 1.3, 0)])),
        ),
        ("sodium formate", 0, Atoms("NaCHO2", formate)),
        (
            "rhodium carbonyl chloride dimer",
            0,
            with_inverse(Atoms("RhClC2O2", dicarbonyl)),
        ),
        ("bridging hydride", -1, with_inverse(pentacarbonyl, Atoms("H"))),
        (
            "dihydrogen complex",
            0,
            pentacarbonyl + Atoms("H2", [(0.3, 0.3, 0), (-0.3, -0.3, 0)]),
        ),
        (
            "ferrocene",
            0,
            with_inverse(
                ring("C", 5, 1.21, 1.65) + ring("H", 5, 2.29, 1.65), Atoms("Fe")
            ),
        ),
        (
            "propellane",
            0,
            ring("C", 3, 1.3, 0)
            + ring("H", 3, 2, 0)
            + ring("H", 3, 2, 0)
            + with_inverse(Atoms("C", [(0, 0, 0.8)])),
        ),
    ]
    propellane = starts[-1][2]
    for hydrogens, angle in ((slice(3, 6), 25), (slice(6, 9), -25)):
        turned = propellane[hydrogens]
        turned.rotate(angle, "z")
        propellane.positions[hydrogens] = turned.positions
    bicyclopentane = propellane + with_inverse(Atoms("H", [(0, 0, 1.9)]))
    for name, charge, atoms in starts + [("bicyclopentane", 0, bicyclopentane)]:
        yield geometry(name, relax(atoms, charge), 4)


def hessian(atoms, step=0.003):
    rows = []
    for shift in step * np.eye(3 * len(atoms)):
        forces = []
        for sign in (-1, 1):
            moved = Atoms(
                atoms.numbers,
                atoms.positions + sign * shift.reshape(-1, 3),
                calculator=atoms.calc,
            )
            forces.append(moved.get_forces().ravel())
        rows.append((forces[0] - forces[1]) / (2 * step))
    return (np.array(rows) + np.array(rows).T) / 2


def thermochemistry():
    """GFN2-xTB Hessians, with ASE's frequencies and G - E at 1 atm and textbook symmetry numbers."""
    for name, shape, rotations, multiplicity in [
        ("Cl", "monatomic", 1, 2),
        ("H2", "linear", 2, 1),
        ("HCN", "linear", 1, 1),
        ("CO2", "linear", 2, 1),
        ("H2O", "nonlinear", 2, 1),
        ("CH3", "nonlinear", 6, 2),
        ("CH4", "nonlinear", 12, 1),
        ("C2H6", "nonlinear", 6, 1),
    ]:
        atoms = relax(
            molecule(name, magmoms=None), multiplicity=multiplicity, fmax=1e-5
        )
        atoms.set_masses(atomic_masses_common[atoms.numbers])
        matrix = hessian(atoms)
        rigid = {"monatomic": 3, "linear": 5, "nonlinear": 6}[shape]
        quanta = VibrationsData.from_2d(atoms, matrix).get_energies()[rigid:].real
        gas = IdealGasThermo(
            quanta,
            shape,
            atoms=atoms,
            symmetrynumber=rotations,
            spin=(multiplicity - 1) / 2,
        )
        yield geometry(name, atoms, 7) | {
            "multiplicity": multiplicity,
            "hessian": (matrix * units.Bohr**2 / units.Hartree)
            .ravel()
            .round(8)
            .tolist(),
            "wavenumbers": (quanta / units.invcm).tolist(),
            "corrections": [
                (t, gas.get_gibbs_energy(t, 101325, verbose=False) / units.Hartree)
                for t in (250, 1000)
            ],
        }


if __name__ == "__main__":
    write("isomers.jsonl", isomers())
    write("minima.jsonl", minima())
    write("thermochemistry.jsonl", thermochemistry())
