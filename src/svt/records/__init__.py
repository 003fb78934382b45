"""Frozen, typed records and the pure rules over them. Nothing here touches a file or a process."""
