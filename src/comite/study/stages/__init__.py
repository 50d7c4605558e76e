"""One module for each stage of dvc.yaml. Its `jobs(params)` lists the work, and the runner does the rest."""
