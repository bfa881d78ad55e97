//! Loads plugins and builds what a config describes.
