"""The `workbook` command: it reads the manifests, and drives CMake and the built programs."""
