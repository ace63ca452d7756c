"""The two studies: protocols, statistics, tables, figures and the report."""
