//! From a rough path to verified elementary steps.
