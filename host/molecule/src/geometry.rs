//! Points and directions in space.

pub type Vector = nalgebra::Vector3<f64>;

/// The position of each atom.
pub fn points(numbers: &[u8], positions: &[f64]) -> Vec<Vector> {
    assert_eq!(
        positions.len(),
        3 * numbers.len(),
        "three coordinates per atom"
    );
    positions
        .chunks_exact(3)
        .map(Vector::from_column_slice)
        .collect()
}

/// The plain mean of some points; the origin if there are none.
pub fn centroid(points: impl ExactSizeIterator<Item = Vector>) -> Vector {
    let count = points.len().max(1);
    points.sum::<Vector>() / count as f64
}

/// The unit vector from one point to another; zero if they coincide.
pub fn direction(from: Vector, to: Vector) -> Vector {
    (to - from).try_normalize(1e-12).unwrap_or_default()
}

/// The part of `vector` at right angles to the unit vector `axis`.
pub fn perpendicular_part(vector: Vector, axis: Vector) -> Vector {
    vector - axis * axis.dot(&vector)
}

/// The triple product a · (b × c).
pub fn triple_product(a: Vector, b: Vector, c: Vector) -> f64 {
    a.dot(&b.cross(&c))
}

/// Six times the volume of a tetrahedron: positive if, seen from `a`, the others run clockwise.
pub fn signed_volume([a, b, c, d]: [Vector; 4]) -> f64 {
    triple_product(b - a, c - a, d - a)
}
