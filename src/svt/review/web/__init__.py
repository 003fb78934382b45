"""The review in a browser, served on loopback for as long as the command runs."""
