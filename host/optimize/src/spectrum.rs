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
    /// H += j uᵀ + u jᵀ − (jᵀs) u uᵀ, with j = y − H s and u ∝ (yᵀs) y + (sᵀ|H|s) |H| s.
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
            let expected = &matrix * &step;
            let surprise = &change - &expected;
            let k = crate::saddle::knob("U", 0.0);
            let mut weight = if k == 0.0 {
                &change * change.dot(&step) + &step * step.norm_squared()
            } else if k == 1.0 {
                &change * change.dot(&step)
                    + &expected * expected.dot(&step)
                    + &step * (crate::saddle::knob("UW", 0.1) * step.norm_squared())
            } else if k == 2.0 {
                let c = surprise.dot(&step);
                let phi = c * c / (surprise.norm_squared() * step.norm_squared() + 1e-300);
                matrix.ger(
                    c / (surprise.norm_squared() * step.norm_squared() + 1e-300),
                    &surprise,
                    &surprise,
                    1.0,
                );
                let u = &step / step.norm_squared();
                let j = &surprise * (1.0 - phi);
                matrix.ger(1.0, &j, &u, 1.0);
                matrix.ger(1.0, &u, &j, 1.0);
                matrix.ger(-j.dot(&step), &u, &u, 1.0);
                continue;
            } else {
                let e = matrix.clone().symmetric_eigen();
                let a = &e.eigenvectors
                    * e.eigenvectors
                        .tr_mul(&step)
                        .component_mul(&e.eigenvalues.abs());
                &change * change.dot(&step) + &a * a.dot(&step)
            };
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
