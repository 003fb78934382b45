"""Planning, executing and recording runs."""
