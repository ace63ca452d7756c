"""Dynamic time warping: distances, neighbours, paths and barycentres."""
