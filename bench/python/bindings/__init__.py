"""ctypes bindings of libquantkern.so, for benchmarks and tests.

Each module here covers one public header. Its SIGNATURES maps the functions that return a status to their
argument types, and `Library` finds them all.
"""
