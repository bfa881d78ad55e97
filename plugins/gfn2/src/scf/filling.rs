//! Fermi occupations: one set of orbitals holds an α and a β distribution.

/// Orbitals further than this many kT from a Fermi level are within 1e-8 of full or empty, and
/// count as exactly so.
const WINDOW: f64 = 18.4;

/// How many electrons there are, and how hot.
#[derive(Clone, Copy)]
pub struct Electrons {
    /// α and β.
    pub counts: [usize; 2],
    /// kT in hartree.
    pub thermal_energy: f64,
}

#[derive(Clone)]
pub struct Filling {
    /// Of each orbital, from 0 to 2.
    pub occupations: Vec<f64>,
    /// How far each orbital is from the nearer Fermi level, in hartree; zero if partly filled.
    pub depths: Vec<f64>,
    /// The orbitals by rising energy.
    pub order: Vec<usize>,
    /// kT Σ [f ln f + (1 − f) ln(1 − f)] over both spins, in hartree.
    pub entropy_term: f64,
    /// Σ f (1 − f) over both spins.
    pub smearing: f64,
}

impl Filling {
    pub fn new(orbitals: usize) -> Self {
        Self {
            occupations: vec![0.0; orbitals],
            depths: vec![0.0; orbitals],
            order: (0..orbitals).collect(),
            entropy_term: 0.0,
            smearing: 0.0,
        }
    }

    pub fn update(&mut self, energies: &[f64], electrons: Electrons) {
        (self.order).sort_unstable_by(|&i, &j| energies[i].total_cmp(&energies[j]).then(i.cmp(&j)));
        self.occupations.fill(0.0);
        self.depths.fill(1.0);
        (self.entropy_term, self.smearing) = (0.0, 0.0);
        let ([alpha, beta], kt) = (electrons.counts, electrons.thermal_energy);
        let spins: &[_] = if alpha == beta {
            &[(alpha, 2.0)]
        } else {
            &[(alpha, 1.0), (beta, 1.0)]
        };
        for &(count, weight) in spins {
            let level = self.fermi_level(energies, count, kt);
            for (orbital, energy) in energies.iter().enumerate() {
                let height = (energy - level) / kt;
                if height.abs() < WINDOW {
                    let (filled, empty) = (fermi(height), fermi(-height));
                    self.occupations[orbital] += weight * filled;
                    self.depths[orbital] = 0.0;
                    self.entropy_term += weight * kt * (filled * filled.ln() + empty * empty.ln());
                    self.smearing += weight * filled * empty;
                } else {
                    self.occupations[orbital] += if height < 0.0 { weight } else { 0.0 };
                    self.depths[orbital] = self.depths[orbital].min((energy - level).abs());
                }
            }
        }
    }

    /// The level at which as many electrons are excited as holes are left. The logarithm of their
    /// ratio is almost linear in the level, which suits Newton's method.
    fn fermi_level(&self, energies: &[f64], count: usize, kt: f64) -> f64 {
        let (below, above) = self.order.split_at(count);
        let (homo, lumo) = match (below.last(), above.first()) {
            (None, _) => return f64::NEG_INFINITY,
            (_, None) => return f64::INFINITY,
            (Some(&homo), Some(&lumo)) => (energies[homo], energies[lumo]),
        };
        let mut level = 0.5 * (homo + lumo);
        if lumo - homo > 2.0 * WINDOW * kt {
            return level;
        }
        for _ in 0..50 {
            let (excited, excited_slope) = tail(above.iter().map(|&i| (energies[i] - level) / kt));
            let (holes, holes_slope) =
                tail(below.iter().rev().map(|&i| (level - energies[i]) / kt));
            let step = (holes / excited).ln() / (excited_slope / excited + holes_slope / holes);
            level += kt * step.clamp(-2.0, 2.0);
            if step.abs() < 1e-6 {
                break;
            }
        }
        level
    }

    /// By how much orbital energies can move, in hartree, before an occupation changes.
    pub fn margin(&self, electrons: Electrons) -> f64 {
        self.depths.iter().copied().fold(f64::INFINITY, f64::min)
            - WINDOW * electrons.thermal_energy
    }

    /// Whether the orbitals that hold more come first.
    pub fn is_sorted(&self) -> bool {
        self.occupations
            .is_sorted_by(|earlier, later| earlier >= later)
    }

    /// In sorted orbitals: how many are full, and how many are not empty.
    pub fn bounds(&self) -> [usize; 2] {
        [
            self.occupations.partition_point(|&f| f == 2.0),
            self.occupations.partition_point(|&f| f > 0.0),
        ]
    }
}

fn fermi(height: f64) -> f64 {
    1.0 / (1.0 + height.exp())
}

/// Σ f and Σ f (1 − f) over rising heights, in units of kT.
fn tail(heights: impl Iterator<Item = f64>) -> (f64, f64) {
    let fractions = heights
        .take_while(|&height| height < 2.0 * WINDOW)
        .map(fermi);
    fractions.fold((0.0, 0.0), |(sum, slope), f| {
        (sum + f, slope + f * (1.0 - f))
    })
}
