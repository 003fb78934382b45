"""Open-MBEE's sysml-toolkit, through its Python wheel and through its command line."""
