//! GFN2-xTB as an afirhost potential.
