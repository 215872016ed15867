"""Implement Microlite5E. E- and F-numbers identify the rulings in docs/microlite5e.md."""
