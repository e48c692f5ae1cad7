"""Measures quantkern beside its peers, and turns the results into a table and a chart."""
