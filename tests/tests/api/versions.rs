//! Named versions.
