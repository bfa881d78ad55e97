-- Format 1. Units are atomic. An array is a blob of little-endian doubles: x, y, z of each atom.

-- Single values as JSON: identity, method, reporting, survey, usage and ending.
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE eqs (
    id INTEGER PRIMARY KEY,
    job INTEGER NOT NULL,
    structure TEXT NOT NULL,
    energy REAL NOT NULL,
    positions BLOB NOT NULL
) STRICT;

-- The three top columns are null for an edge without a barrier.
CREATE TABLE edges (
    id INTEGER PRIMARY KEY,
    job INTEGER NOT NULL,
    from_eq INTEGER NOT NULL,
    to_eq INTEGER NOT NULL,
    converged INTEGER NOT NULL,
    top_energy REAL,
    top_positions BLOB,
    top_tangent BLOB
) STRICT;

-- Job 0 minimises the input and has no plan. A finished job has steps and a cost. Merging it gives
-- it a record, and clears its steps, which then live on as EQs and edges.
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY,
    plan TEXT,
    steps TEXT,
    excursion REAL,
    record TEXT,
    gradients INTEGER,
    calculator_seconds REAL
) STRICT;

-- The geometries along each job's path, on the bare surface.
CREATE TABLE frames (
    job INTEGER NOT NULL,
    place INTEGER NOT NULL,
    energy REAL NOT NULL,
    positions BLOB NOT NULL,
    gradient BLOB NOT NULL,
    PRIMARY KEY (job, place)
) STRICT;

-- Wavenumbers or the failure, as JSON. Those in use gave the latest reported yields.
CREATE TABLE hessians (
    site TEXT PRIMARY KEY,
    vibrations TEXT NOT NULL,
    in_use INTEGER NOT NULL DEFAULT 0,
    gradients INTEGER NOT NULL,
    calculator_seconds REAL NOT NULL
) STRICT;
