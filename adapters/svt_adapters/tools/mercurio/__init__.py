"""mercurio: a compiler in Rust, asked through its Python package."""
