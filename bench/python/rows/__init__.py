"""The jobs that are timed beside peers reached from Python.

Each module here has a function `rows() -> Iterable[Row]`, and is found by being here. It
imports a peer only inside the function that prepares that peer's entry, since any of them may be missing.
"""
