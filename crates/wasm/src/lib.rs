//! The tileslide library for JavaScript. It only converts values: `docs/web.md` says how to use it.
//!
//! The documentation of exported items ends up in the package's TypeScript types.

mod boards;
mod solver;
mod values;
