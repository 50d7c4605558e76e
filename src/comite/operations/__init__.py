"""Running a study as a team does: new folders, the Prefect flow's steps, remotes and schedules."""
