# A deployment for a Prefect work pool: `prefect deploy --all`. `comite schedule` needs none of this.
name: comite

deployments:
  - name: nightly
    entrypoint: flows/study.py:study
    schedules:
      - cron: "0 3 * * *"
        timezone: UTC
    # No concurrency limit: after a kill its slot stays held for minutes. The flow's file lock keeps runs apart.
    parameters:
      folder: "{{ here.stdout }}" # where the worker finds the study
      pull: false
      push: false
    work_pool:
      name: comite
      job_variables:
        working_dir: "{{ here.stdout }}"
        env:
          DO_NOT_TRACK: "1"

build:
  - prefect.deployments.steps.run_shell_script:
      id: here
      script: pwd
      stream_output: false

pull:
  - prefect.deployments.steps.set_working_directory:
      directory: "{{ here.stdout }}"
