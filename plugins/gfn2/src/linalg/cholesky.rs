//! The normal equations of a small least-squares fit, factored one unknown at a time.

pub struct GrowingCholesky<const CAPACITY: usize> {
    /// The lower triangular factor, with reciprocals on its diagonal.
    factor: [[f64; CAPACITY]; CAPACITY],
    size: usize,
}

impl<const CAPACITY: usize> GrowingCholesky<CAPACITY> {
    pub fn new() -> Self {
        Self {
            factor: [[0.0; CAPACITY]; CAPACITY],
            size: 0,
        }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn clear(&mut self) {
        self.size = 0;
    }

    /// Adds an unknown, given its matrix elements with those before it and with itself.
    #[inline(always)]
    pub fn push(&mut self, mut couplings: [f64; CAPACITY], diagonal: f64) {
        self.substitute_forwards(&mut couplings);
        let known: f64 = couplings[..self.size]
            .iter()
            .map(|entry| entry * entry)
            .sum();
        couplings[self.size] = (diagonal - known).sqrt().recip();
        // The transpose goes into the upper triangle, so that both substitutions run along rows.
        for (row, &entry) in self.factor[..self.size].iter_mut().zip(&couplings) {
            row[self.size] = entry;
        }
        self.factor[self.size] = couplings;
        self.size += 1;
    }

    /// Replaces the right-hand side by the solution.
    #[inline(always)]
    pub fn solve(&self, values: &mut [f64; CAPACITY]) {
        self.substitute_forwards(values);
        for (i, row) in self.factor[..self.size].iter().enumerate().rev() {
            values[i] *= row[i];
            let solved = values[i];
            (0..i).for_each(|j| values[j] -= solved * row[j]);
        }
    }

    #[inline(always)]
    fn substitute_forwards(&self, values: &mut [f64; CAPACITY]) {
        for (i, row) in self.factor[..self.size].iter().enumerate() {
            values[i] *= row[i];
            let solved = values[i];
            (i + 1..self.size).for_each(|j| values[j] -= solved * row[j]);
        }
    }
}
