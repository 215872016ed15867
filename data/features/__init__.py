"""Load and resolve class, subclass and racial features, feats and feature choices."""
