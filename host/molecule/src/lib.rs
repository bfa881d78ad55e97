//! What a geometry is: bonds, species, identity, symmetry and thermochemistry.
