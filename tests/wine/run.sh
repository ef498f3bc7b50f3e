#!/bin/bash
# Runs the tests with a Windows Python under wine, on x86-64 Linux. Its arguments go to pytest.
# It needs wine and micromamba. All that it downloads and makes is in .wine/.
set -euo pipefail
cd "$(dirname "$0")/../.."
home=$PWD/.wine
python=$home/python/python.exe

for program in wine wineserver micromamba; do
    command -v $program >/dev/null || { echo "$program is needed, and is not on the PATH." >&2; exit 2; }
done

export WINEPREFIX=$home/prefix WINEDEBUG=-all
# Python's own C library in place of wine's, and no dialog that waits for a click.
export WINEDLLOVERRIDES="ucrtbase=n,b;winedbg.exe=d;mscoree=d;mshtml=d"
# pytest's bytecode holds paths, so it cannot be shared with Linux.
export PYTHONPYCACHEPREFIX=Z:$home/bytecode SIM_CACHE_DIR=Z:$home/kernels
# Without stored bytecode, each command that a test starts takes several times as long.
unset PYTHONPATH PYTHONDONTWRITEBYTECODE

# Under wine, Python cannot start with a file as its output, so it gets a pipe.
windows_python() { wine "$python" "$@" </dev/null 2>&1 | cat; }

# Wine's services start first, or they would hold that pipe open.
mkdir -p "$WINEPREFIX"
wineserver --persistent </dev/null >/dev/null 2>&1 || { echo "Wine is already running in $WINEPREFIX." >&2; exit 2; }
trap 'wineserver --kill' EXIT
wine wineboot </dev/null >/dev/null 2>&1

if [ ! "$home/installed" -nt pyproject.toml ]; then
    echo "Installing into .wine; the first time takes a few minutes."
    create=(micromamba create --quiet --yes --root-prefix "$home/mamba" --override-channels --channel conda-forge)
    rm -rf "$home/python" "$home/uv"
    "${create[@]}" --prefix "$home/python" --platform win-64 python=3.11
    "${create[@]}" --prefix "$home/uv" uv
    # pip and setuptools land in lib/, which wine would confuse with Lib/.
    rm -rf "$home/python/lib"
    # Later versions of Typer use pydantic, which needs a DLL that wine 8 lacks.
    "$home/uv/bin/uv" pip install --quiet --cache-dir "$home/uv-cache" --target "$home/python/Lib/site-packages" \
        --python-platform x86_64-pc-windows-msvc --python-version 3.11 \
        --requirements pyproject.toml --extra dev "typer<0.22" pip editables
    windows_python -m pip install --quiet --no-index --no-deps --no-build-isolation --no-warn-script-location --editable .
    touch "$home/installed"
fi

windows_python -m pytest -o cache_dir=.wine/pytest "$@"
