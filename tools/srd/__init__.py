"""Generate the SRD facts under data/. See docs/data.md."""
