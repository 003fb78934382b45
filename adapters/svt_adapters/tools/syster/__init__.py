"""syster: a checker in Rust, run once for each request."""
