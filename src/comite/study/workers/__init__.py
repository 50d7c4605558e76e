"""Where tasks run: `comite.study.parallel` chooses between local processes and a Dask cluster."""
