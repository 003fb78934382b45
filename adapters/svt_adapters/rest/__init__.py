"""Asking a server of the Systems Modeling API, through its REST mapping. Nothing here judges."""
