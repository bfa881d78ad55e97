-- Format 1. Units are atomic. An array is a blob of little-endian doubles: x, y, z of each atom.

-- Single values as JSON: identity, method, reporting, survey, usage, closure and level.
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

-- The layer 'search' is what the paths found. The layer 'refined' is a whole second network: that
-- one with its important edges verified and rewired. It is current while the closure is not null.
CREATE TABLE eqs (
    layer TEXT NOT NULL,
    id INTEGER NOT NULL,
    job INTEGER NOT NULL,
    structure TEXT NOT NULL,
    energy REAL NOT NULL,
    positions BLOB NOT NULL,
    PRIMARY KEY (layer, id)
) STRICT;

-- The three top columns are null for an edge whose highest point is an end.
CREATE TABLE edges (
    layer TEXT NOT NULL,
    id INTEGER NOT NULL,
    job INTEGER NOT NULL,
    from_eq INTEGER NOT NULL,
    to_eq INTEGER NOT NULL,
    evidence TEXT NOT NULL,
    converged INTEGER NOT NULL,
    top_energy REAL,
    top_positions BLOB,
    top_tangent BLOB,
    PRIMARY KEY (layer, id)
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

-- The kind is 'verification', 'hessian' or the fingerprint of a second level. The key is a hash of
-- the geometry, and the outcome is JSON.
CREATE TABLE calculations (
    kind TEXT NOT NULL,
    key INTEGER NOT NULL,
    failed INTEGER NOT NULL,
    gradients INTEGER NOT NULL,
    calculator_seconds REAL NOT NULL,
    outcome TEXT NOT NULL,
    PRIMARY KEY (kind, key)
) STRICT;
