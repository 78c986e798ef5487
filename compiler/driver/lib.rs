//! The mlirc compiler as a library.
