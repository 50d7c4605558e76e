"""Studies: their parameters, stages, records and lineage."""
