#!/usr/bin/env bash
# Runs the tests on Windows' Python under Wine, on x86-64 Linux. Arguments go to pytest.
# Needs uv, micromamba and, on Debian: wine wine64 xvfb xauth libgl1 libglx-mesa0 libgl1-mesa-dri.
set -euo pipefail
cd "$(dirname "$0")/.."

for program in wine xvfb-run micromamba uv; do
  command -v "$program" >/dev/null || { echo "$0: $program is not on PATH" >&2; exit 2; }
done

version=$(cat .python-version)
python_directory=$PWD/.wine/python-$version
export WINEPREFIX=$PWD/.wine/prefix WINEDEBUG=-all CI=true
# No Mono, Gecko or debugger, which wait for a click. Python brings a complete C runtime.
export WINEDLLOVERRIDES="mscoree,mshtml,winedbg.exe=;ucrtbase=n,b"

if [ ! -e "$python_directory/python.exe" ]; then
  CONDA_OVERRIDE_WIN=10 micromamba create --yes --quiet --prefix "$python_directory" \
    --platform win-64 --channel conda-forge "python=$version"
  # Python has fallbacks for WMI and CopyFile2, which crash Wine 8.
  rm "$python_directory/DLLs/_wmi.pyd"
  mkdir -p "$python_directory/Lib/site-packages"
  echo 'import _winapi; vars(_winapi).pop("CopyFile2", None)' \
    >"$python_directory/Lib/site-packages/wine.pth"
fi
uv pip install --quiet --python "$version" --python-platform x86_64-pc-windows-msvc \
  --target "$python_directory/Lib/site-packages" --requirements pyproject.toml --extra test

if [ ! -e "$WINEPREFIX/system.reg" ]; then
  xvfb-run -a sh -c "wineboot --init && winecfg -v win10 && wineserver --wait"
  find "$WINEPREFIX" -name powershell.exe -delete  # Wine's is a stub that runs nothing
fi

# Under Wine, Python cannot use a terminal or a file as a standard stream.
true | xvfb-run -a -s "-screen 0 1920x1080x24" \
  wine "$python_directory/python.exe" -m pytest "$@" 2>&1 | cat
