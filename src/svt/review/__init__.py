"""`svt review`: a person reads claims in the terminal, one per screen, and confirms or disputes."""
