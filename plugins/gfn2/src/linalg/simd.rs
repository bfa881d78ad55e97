//! SIMD vectors with arithmetic operators, at the width that the processor offers.
//!
//! A function that takes a `Simd` token must be `#[inline(always)]` and be reached through
//! [`dispatch!`], or it is compiled for the baseline instruction set and runs very slowly.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use pulp::Simd;
use pulp::bytemuck::{self, Pod};

/// The best instruction set of this processor.
#[inline(always)]
pub fn instruction_set() -> pulp::Arch {
    #[cfg(test)]
    if let Some(forced) = super::tests::FORCED.get() {
        return forced;
    }
    pulp::Arch::new()
}

/// Evaluates an expression with the best instruction set, whose token it names.
macro_rules! dispatch {
    (|$simd:ident| $body:expr) => {
        match $crate::linalg::instruction_set() {
            #[cfg(target_arch = "x86_64")]
            pulp::Arch::V4($simd) => dispatch!(@with $simd, $body),
            #[cfg(target_arch = "x86_64")]
            pulp::Arch::V3($simd) => dispatch!(@with $simd, $body),
            #[cfg(target_arch = "aarch64")]
            pulp::Arch::Neon($simd) => dispatch!(@with $simd, $body),
            _ => {
                let $simd = pulp::Scalar::new();
                dispatch!(@with $simd, $body)
            }
        }
    };
    (@with $simd:ident, $body:expr) => {
        $crate::linalg::vectorize($simd, #[inline(always)] || $body)
    };
}
pub(crate) use dispatch;

/// The bound makes the closure a plain `FnOnce`. Any other kind is called through a shim, which
/// the compiler may fail to inline.
#[inline(always)]
pub fn vectorize<S: Simd, R>(simd: S, body: impl FnOnce() -> R) -> R {
    simd.vectorize(body)
}

/// `f32` or `f64`, with the instructions for a register of them.
pub trait Real: faer::traits::RealField + Pod + Default + Send {
    type Register<S: Simd>: Pod;
    /// The spacing of numbers near one.
    const ROUNDING: f64;

    fn narrow(value: f64) -> Self;
    fn widen(self) -> f64;
    fn splat<S: Simd>(simd: S, value: Self) -> Self::Register<S>;
    fn plus<S: Simd>(simd: S, terms: [Self::Register<S>; 2]) -> Self::Register<S>;
    fn minus<S: Simd>(simd: S, terms: [Self::Register<S>; 2]) -> Self::Register<S>;
    fn times<S: Simd>(simd: S, factors: [Self::Register<S>; 2]) -> Self::Register<S>;
    fn over<S: Simd>(simd: S, parts: [Self::Register<S>; 2]) -> Self::Register<S>;
    fn larger<S: Simd>(simd: S, values: [Self::Register<S>; 2]) -> Self::Register<S>;
    /// a b + c
    fn fused<S: Simd>(simd: S, abc: [Self::Register<S>; 3]) -> Self::Register<S>;
    /// c where a < b, and d elsewhere.
    fn choose<S: Simd>(simd: S, abcd: [Self::Register<S>; 4]) -> Self::Register<S>;
    fn total<S: Simd>(simd: S, terms: Self::Register<S>) -> Self;
    fn largest<S: Simd>(simd: S, values: Self::Register<S>) -> Self;
}

macro_rules! implement_real {
    ($real:ty, $register:ident, $splat:ident, $fused:ident, $less:ident, $select:ident,
     $($reduction:ident => $reduce:ident),*; $($name:ident => $binary:ident),*) => {
        impl Real for $real {
            type Register<S: Simd> = S::$register;
            const ROUNDING: f64 = <$real>::EPSILON as f64;

            #[inline(always)]
            fn narrow(value: f64) -> Self {
                value as $real
            }
            #[inline(always)]
            fn widen(self) -> f64 {
                self as f64
            }
            #[inline(always)]
            fn splat<S: Simd>(simd: S, value: Self) -> S::$register {
                simd.$splat(value)
            }
            #[inline(always)]
            fn fused<S: Simd>(simd: S, [a, b, c]: [S::$register; 3]) -> S::$register {
                simd.$fused(a, b, c)
            }
            #[inline(always)]
            fn choose<S: Simd>(simd: S, [a, b, c, d]: [S::$register; 4]) -> S::$register {
                simd.$select(simd.$less(a, b), c, d)
            }
            $(#[inline(always)]
            fn $reduction<S: Simd>(simd: S, values: S::$register) -> Self {
                simd.$reduce(values)
            })*
            $(#[inline(always)]
            fn $name<S: Simd>(simd: S, [a, b]: [S::$register; 2]) -> S::$register {
                simd.$binary(a, b)
            })*
        }
    };
}
implement_real!(f32, f32s, splat_f32s, mul_add_e_f32s, less_than_f32s, select_f32s,
    total => reduce_sum_f32s, largest => reduce_max_f32s;
    plus => add_f32s, minus => sub_f32s, times => mul_f32s, over => div_f32s, larger => max_f32s);
implement_real!(f64, f64s, splat_f64s, mul_add_e_f64s, less_than_f64s, select_f64s,
    total => reduce_sum_f64s, largest => reduce_max_f64s;
    plus => add_f64s, minus => sub_f64s, times => mul_f64s, over => div_f64s, larger => max_f64s);

/// One register of numbers.
#[derive(Clone, Copy)]
pub struct Lanes<T: Real, S: Simd>(S, T::Register<S>);

/// One register of double-precision numbers.
pub type Wide<S> = Lanes<f64, S>;

impl<T: Real, S: Simd> Lanes<T, S> {
    pub const WIDTH: usize = size_of::<T::Register<S>>() / size_of::<T>();

    #[inline(always)]
    pub fn splat(simd: S, value: T) -> Self {
        Self(simd, T::splat(simd, value))
    }

    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self::splat(simd, T::default())
    }

    /// The first index of each register in a row of `length` numbers.
    #[inline(always)]
    pub fn starts(length: usize) -> impl Iterator<Item = usize> {
        (0..length.div_ceil(Self::WIDTH)).map(|register| register * Self::WIDTH)
    }

    #[inline(always)]
    pub fn load(simd: S, row: &[T], start: usize) -> Self {
        let bytes = bytemuck::cast_slice(&row[start..start + Self::WIDTH]);
        Self(simd, bytemuck::pod_read_unaligned(bytes))
    }

    #[inline(always)]
    pub fn store(self, row: &mut [T], start: usize) {
        row[start..start + Self::WIDTH].copy_from_slice(bytemuck::cast_slice(&[self.1]));
    }

    #[inline(always)]
    pub fn add_to(self, row: &mut [T], start: usize) {
        (self + Self::load(self.0, row, start)).store(row, start);
    }

    /// self × factor + term
    #[inline(always)]
    pub fn mul_add(self, factor: Self, term: Self) -> Self {
        Self(self.0, T::fused(self.0, [self.1, factor.1, term.1]))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self(self.0, T::larger(self.0, [self.1, other.1]))
    }

    /// `below` in the lanes where self < limit, and `otherwise` in the rest.
    #[inline(always)]
    pub fn if_below(self, limit: Self, below: Self, otherwise: Self) -> Self {
        Self(
            self.0,
            T::choose(self.0, [self.1, limit.1, below.1, otherwise.1]),
        )
    }

    #[inline(always)]
    pub fn sum(self) -> f64 {
        T::total(self.0, self.1).widen()
    }

    #[inline(always)]
    pub fn largest(self) -> f64 {
        T::largest(self.0, self.1).widen()
    }

    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        Self::splat(self.0, T::narrow(value))
    }
}

impl<S: Simd> Wide<S> {
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0, self.0.sqrt_f64s(self.1))
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self(self.0, self.0.min_f64s(self.1, other.1))
    }

    /// Stores as many lanes as `row` has room for.
    #[inline(always)]
    pub fn store_clipped(self, row: &mut [f64]) {
        self.0.partial_store_f64s(row, self.1);
    }

    /// `value` in the lanes where self < limit, and zero in the rest.
    #[inline(always)]
    pub fn within(self, limit: f64, value: Self) -> Self {
        self.if_below(self.constant(limit), value, Self::zero(self.0))
    }

    /// e^x with a relative error under 1e-12. Arguments are clamped to ±200, which keeps
    /// products of results clear of slow subnormal numbers.
    #[inline(always)]
    pub fn exp(self) -> Self {
        // Adding this leaves the biased exponent of 2^n in the low bits of the mantissa.
        const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64 + 1023.0;
        let floor = self.constant(-200.0);
        let x = self.max(floor).min(-floor);
        let mut power = x.mul_add(x.constant(std::f64::consts::LOG2_E), x.constant(ROUNDER));
        let rest = (power - ROUNDER).mul_add(x.constant(-std::f64::consts::LN_2), x);
        for bits in bytemuck::cast_slice_mut::<_, u64>(std::slice::from_mut(&mut power.1)) {
            *bits <<= 52;
        }
        let mut series = x.constant(1.0 / 3_628_800.0);
        for factorial in [
            362_880.0, 40_320.0, 5040.0, 720.0, 120.0, 24.0, 6.0, 2.0, 1.0, 1.0,
        ] {
            series = series.mul_add(rest, x.constant(1.0 / factorial));
        }
        series * power
    }

    /// 1 / (1 + e^−x)
    #[inline(always)]
    pub fn logistic(self) -> Self {
        1.0 / ((-self).exp() + 1.0)
    }
}

macro_rules! implement_operator {
    ($($operator:ident, $method:ident, $instruction:ident;)*) => {$(
        impl<T: Real, S: Simd> $operator for Lanes<T, S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0, T::$instruction(self.0, [self.1, other.1]))
            }
        }
        impl<T: Real, S: Simd> $operator<f64> for Lanes<T, S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                self.$method(self.constant(other))
            }
        }
        impl<T: Real, S: Simd> $operator<Lanes<T, S>> for f64 {
            type Output = Lanes<T, S>;
            #[inline(always)]
            fn $method(self, other: Lanes<T, S>) -> Lanes<T, S> {
                other.constant(self).$method(other)
            }
        }
    )*};
}
implement_operator!(Add, add, plus; Sub, sub, minus; Mul, mul, times; Div, div, over;);

impl<T: Real, S: Simd> AddAssign for Lanes<T, S> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<T: Real, S: Simd> Neg for Lanes<T, S> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        self * -1.0
    }
}

/// A padded row as whole registers, for loops without bounds checks.
#[inline(always)]
fn registers<T: Real, S: Simd>(simd: S, row: &[T]) -> impl Iterator<Item = Lanes<T, S>> {
    bytemuck::cast_slice(row)
        .iter()
        .map(move |&register| Lanes(simd, register))
}

/// The scalar product of two padded rows.
#[inline(always)]
pub fn dot<T: Real, S: Simd>(simd: S, left: &[T], right: &[T]) -> f64 {
    // Two sums in turn halve the wait for each one's last addition.
    let (mut sum, mut other) = (Lanes::zero(simd), Lanes::zero(simd));
    for (left, right) in registers(simd, left).zip(registers(simd, right)) {
        (sum, other) = (other, left.mul_add(right, sum));
    }
    (sum + other).sum()
}

/// The largest absolute difference between two padded rows.
#[inline(always)]
pub fn largest_difference<S: Simd>(simd: S, left: &[f64], right: &[f64]) -> f64 {
    let mut largest = Wide::zero(simd);
    for (left, right) in registers(simd, left).zip(registers(simd, right)) {
        largest = largest.max((left - right).max(right - left));
    }
    largest.largest()
}

/// target += factor × source, for padded rows.
#[inline(always)]
pub fn add_scaled<T: Real, S: Simd>(simd: S, target: &mut [T], factor: f64, source: &[T]) {
    let factor = Lanes::splat(simd, T::narrow(factor));
    for (sum, term) in bytemuck::cast_slice_mut(target)
        .iter_mut()
        .zip(registers(simd, source))
    {
        *sum = term.mul_add(factor, Lanes(simd, *sum)).1;
    }
}
