"""Sets up the Python peers in their fastest single-threaded configuration."""
