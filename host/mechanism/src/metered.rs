//! A surface that counts what is spent on it.

use afirhost_optimize::{Point, Surface};
use afirhost_sdk::{Precision, Result};

pub(crate) struct Metered<'a> {
    inner: &'a mut dyn Surface,
    pub(crate) gradients: usize,
}

impl<'a> Metered<'a> {
    pub(crate) fn new(inner: &'a mut dyn Surface) -> Self {
        Self {
            inner,
            gradients: 0,
        }
    }
}

impl Surface for Metered<'_> {
    fn atomic_numbers(&self) -> &[u8] {
        self.inner.atomic_numbers()
    }

    fn frozen(&self) -> &[usize] {
        self.inner.frozen()
    }

    fn evaluate(&mut self, positions: Vec<f64>, precision: Precision) -> Result<Point> {
        self.gradients += 1;
        self.inner.evaluate(positions, precision)
    }
}
