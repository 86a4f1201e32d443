"""Genes by their history: their names, mutations, knockouts and alignment. No file I/O."""
