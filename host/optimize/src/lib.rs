//! Minima, relaxed paths and Hessians on any energy surface.
