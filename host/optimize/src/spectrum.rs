//! The modes of a Hessian that is the unit matrix, corrected by measured curvatures.

use nalgebra::{DMatrix, DVector};

pub(crate) type Vector = DVector<f64>;

/// A vector adds nothing to a basis if less than this share of its length is new.
const DEPENDENT: f64 = 1e-4;

/// The unit vector along the part of `vector` that is normal to an orthonormal basis, if any is.
pub(crate) fn new_direction<'a>(
    mut vector: Vector,
    basis: impl IntoIterator<Item = &'a Vector>,
) -> Option<Vector> {
    let length = vector.norm();
    for earlier in basis {
        vector.axpy(-earlier.dot(&vector), earlier, 1.0);
    }
    vector.try_normalize(DEPENDENT * length)
}

/// Eigenvalues and orthonormal eigenvectors.
pub(crate) struct Spectrum {
    pub(crate) curvatures: Vector,
    /// One to a column.
    pub(crate) modes: DMatrix<f64>,
}

impl Spectrum {
    /// The modes of a symmetric matrix that is given in an orthonormal `basis` of columns.
    pub(crate) fn of(matrix: DMatrix<f64>, basis: &DMatrix<f64>) -> Self {
        let eigen = matrix.symmetric_eigen();
        Self {
            modes: basis * eigen.eigenvectors,
            curvatures: eigen.eigenvalues,
        }
    }

    /// The Hessian times a step, with a curvature of 1 outside the modes.
    pub(crate) fn times(&self, step: &Vector) -> Vector {
        let excess = self.curvatures.add_scalar(-1.0);
        step + &self.modes * self.modes.tr_mul(step).component_mul(&excess)
    }

    /// Of the modes with negative curvature the one that is most like `guide`, or else the lowest.
    pub(crate) fn unstable(&self, guide: Option<&Vector>) -> usize {
        let lowest = self.curvatures.imin();
        let Some(guide) = guide else { return lowest };
        let overlaps = self.modes.tr_mul(guide);
        let likeness = |mode: usize| overlaps[mode].powi(2);
        (0..overlaps.len())
            .filter(|&mode| self.curvatures[mode] < 0.0)
            .max_by(|&a, &b| likeness(a).total_cmp(&likeness(b)))
            .unwrap_or(lowest)
    }
}

/// A Hessian that differs from the unit matrix only within a subspace.
pub(crate) struct Corrected {
    /// Orthonormal columns.
    pub(crate) basis: DMatrix<f64>,
    /// The Hessian in that basis.
    pub(crate) matrix: DMatrix<f64>,
}

impl Corrected {
    /// Learns from steps s and changes y of the gradient, the oldest first, by the TS-BFGS update
    /// (Anglada and Bofill, J. Comput. Chem. 1998, 19, 349), which allows negative curvature:
    /// H += j uᵀ + u jᵀ − (jᵀs) u uᵀ, with j = y − H s and u ∝ (yᵀs) y + (sᵀs) s, scaled to uᵀs = 1.
    /// The unit matrix stands in for their |H|, which saves a diagonalisation for each update.
    ///
    /// The subspace takes in `gradient` and leaves out the orthonormal vectors `excluded`. There is
    /// none if nothing else is left.
    pub(crate) fn new(
        secants: &[[Vector; 2]],
        gradient: &Vector,
        excluded: &[Vector],
    ) -> Option<Self> {
        let mut basis: Vec<Vector> = Vec::new();
        for vector in std::iter::once(gradient).chain(secants.iter().rev().flatten()) {
            if basis.len() + excluded.len() < gradient.len() {
                basis.extend(new_direction(vector.clone(), excluded.iter().chain(&basis)));
            }
        }
        if basis.is_empty() {
            return None;
        }
        let basis = DMatrix::from_columns(&basis);
        let mut matrix = DMatrix::identity(basis.ncols(), basis.ncols());
        for secant in secants {
            let [step, change] = secant.each_ref().map(|vector| basis.tr_mul(vector));
            let surprise = &change - &matrix * &step;
            let mut weight = &change * change.dot(&step) + &step * step.norm_squared();
            let along = weight.dot(&step);
            if along > 0.0 {
                weight /= along;
                let half = &surprise - &weight * (0.5 * surprise.dot(&step));
                matrix.ger(1.0, &half, &weight, 1.0);
                matrix.ger(1.0, &weight, &half, 1.0);
            }
        }
        Some(Self { basis, matrix })
    }
}
