"""Writes tangle.json and traffic.json. Run it in this folder; it needs only Python 3.

The implicit Euler step is solved by plain dense Gaussian elimination in 300-digit arithmetic,
and each net flux is the plain difference of the two gross fluxes.
"""

import json
import random
from decimal import Decimal, getcontext

getcontext().prec = 300
BOLTZMANN, PLANCK = Decimal("1.380649e-23"), Decimal("6.62607015e-34")
GAS_CONSTANT = BOLTZMANN * Decimal("6.02214076e23") / 1000
CASES = [
    ("hidden_intermediate", 300, 1.0),
    ("deep_sink", 300, 1.0),
    ("landscape_12", 50, 1.0),
    ("landscape_12", 350, 86400.0),
    ("landscape_50", 250, 1e-3),
    ("landscape_50", 300, 3600.0),
    ("landscape_160", 300, 3600.0),
    ("tangle", 200, 1.0),
    ("tangle", 300, 3600.0),
]


def tangle(states=200, edges_per_state=6):
    """A random network with too many links for exact elimination."""
    generator = random.Random(1)
    energies = [round(generator.uniform(0, 40), 1) for _ in range(states)]
    edges = []
    for index in range(states * edges_per_state):
        i, j = index % states, generator.randrange(states)
        edges.append([i, j, round(max(energies[i], energies[j]) + generator.uniform(0, 220), 1)])
    return {"free_energies_kj_mol": energies, "edges": edges, "start": 0}


def solve(matrix, right):
    size = len(right)
    for pivot in range(size):
        for row in range(pivot + 1, size):
            if matrix[row][pivot]:
                factor = matrix[row][pivot] / matrix[pivot][pivot]
                for column in range(pivot, size):
                    matrix[row][column] -= factor * matrix[pivot][column]
                right[row] -= factor * right[pivot]
    for row in reversed(range(size)):
        known = sum(matrix[row][column] * right[column] for column in range(row + 1, size))
        right[row] = (right[row] - known) / matrix[row][row]
    return right


def traffic(name, temperature, time):
    with open(f"{name}.json") as file:
        network = json.load(file, parse_float=Decimal)
    energies = network["free_energies_kj_mol"]
    attempts = BOLTZMANN * temperature / PLANCK * Decimal(time)
    states = range(len(energies))
    matrix = [[Decimal(row == column) for column in states] for row in states]
    steps = []
    for i, j, top in network["edges"]:
        top = max(top, energies[i], energies[j])
        forward, backward = (
            attempts * ((energies[end] - top) / (GAS_CONSTANT * temperature)).exp() for end in (i, j)
        )
        steps.append((i, j, forward, backward))
        for source, target, rate in ((i, j, forward), (j, i, backward)):
            matrix[source][source] += rate
            matrix[target][source] -= rate
    populations = solve(matrix, [Decimal(state == network["start"]) for state in states])
    fluxes = [forward * populations[i] - backward * populations[j] for i, j, forward, backward in steps]
    return {
        "network": name,
        "temperature_k": temperature,
        "time_s": time,
        "populations": [float(f"{value:.9e}") for value in populations],
        "through_edges": [float(f"{value:.9e}") for value in fluxes],
    }


def write(name, content):
    with open(name, "w") as file:
        json.dump(content, file, separators=(",", ":"))


write("tangle.json", tangle())
write("traffic.json", [traffic(*case) for case in CASES])
