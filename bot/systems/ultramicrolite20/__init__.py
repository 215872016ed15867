"""Implement Ultramicrolite20. U-numbers refer to rulings in docs/ultramicrolite20.md."""
