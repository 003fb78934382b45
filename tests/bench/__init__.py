"""`make bench` and `make results`. `docs/results.md` has their methods and figures."""
