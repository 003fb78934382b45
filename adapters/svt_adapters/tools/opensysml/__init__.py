"""OpenSysML, through its Jupyter kernel or its gRPC server."""
