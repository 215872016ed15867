"""Measure performance against targets. Durations are compared as ratios within one run.

With no names, every suite runs. The name of a file in benchmarks/scenarios selects a subset of
`interfaces`.
"""
