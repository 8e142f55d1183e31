"""Study files, and their way into the lake. docs/studies.md describes them, and what Python may call."""
