"""The OMG Pilot Implementation, driven through its Java classes."""
