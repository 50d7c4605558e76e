# Runs one stage with a Python that has comite, whether or not its environment is activated.
# dvc.yaml starts this with `exec`, so the parent process is DVC, and the stage can tell when DVC is gone.
dvc_python=$(tr '\0' '\n' 2>/dev/null <"/proc/$PPID/cmdline" | head -n 1)
for python in "$dvc_python" "$(command -v python)" .venv/bin/python; do
    case "${python##*/}" in
        python*) [ -x "${python%/*}/comite" ] && exec "$python" -P -m comite.study "$@" ;;
    esac
done
python3 -c 'import comite' 2>/dev/null && exec python3 -P -m comite.study "$@"
echo "Cannot find comite. Activate the environment where it is installed, then run this again." >&2
exit 2
