"""The specification's rules outside a ledger: on anyone's models, as cases, and as errata."""
