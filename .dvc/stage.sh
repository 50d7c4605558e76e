# Runs one stage with the comite that is installed beside DVC's Python, or else on the PATH.
# dvc.yaml starts this with `exec`, so the parent process is DVC, and the stage can tell when DVC is gone.
python=$(tr '\0' '\n' 2>/dev/null <"/proc/$PPID/cmdline" | head -n 1)
comite=$(PATH="${python%/*}/:$PATH" && command -v comite) && exec "$comite" stage "$@"
echo "Cannot find comite. Activate the environment where it is installed, then run this again." >&2
exit 2
