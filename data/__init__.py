"""Read-only rule tables and SRD facts, with the models that validate them."""
