"""Read study files, run them and store their results. docs/studies.md describes the files and the Python interface."""
