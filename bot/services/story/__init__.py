"""Handle in-character posts and amendments to past rulings."""
