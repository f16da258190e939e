"""The book: lessons, solutions, reference pages and results as one site."""
