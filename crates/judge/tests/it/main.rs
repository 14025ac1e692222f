//! Tests that judge real code in real sandboxes.

mod case;
mod cases;
mod confinement;
mod everywhere;
mod external;
mod jvm_sources;
mod python_judge;
