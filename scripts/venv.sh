#!/bin/sh
# Sourced by the other scripts: installs the given packages in a virtual environment under
# target/, and puts it on PATH.
use_venv() {
    venv=$PWD/target/venv
    [ -x "$venv/bin/python" ] || python3 -m venv "$venv"
    "$venv/bin/python" -m pip install --quiet --constraint scripts/constraints.txt "$@"
    PATH=$venv/bin:$PATH
}
