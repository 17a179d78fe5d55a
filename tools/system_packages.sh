#!/bin/sh
# Installs the system packages that Thew needs and this machine lacks, or says what they are.
# With `missing`, it only lists those that any target could use.
# Usage: system_packages.sh run|test|missing
set -eu
python=${PYTHON:-python3}
compiler=${CXX:-c++}

if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
  if command -v "$python" >/dev/null; then
    echo "Thew needs Python 3.11 or newer, and $python is older. Run: make PYTHON=/path/to/python3.11" >&2
    exit 1
  fi
fi

has() { command -v "$1" >/dev/null; }
has_header() { echo "#include <$1>" | "$compiler" -std=c++20 -x c++ -E - >/dev/null 2>&1; }
has_library() { { ldconfig -p || /sbin/ldconfig -p; } 2>/dev/null | grep -q "$1"; }
has_python_headers() {
  "$python" -c 'import os, sys, sysconfig
sys.exit(not os.path.exists(sysconfig.get_path("include") + "/Python.h"))' 2>/dev/null
}

# Debian's names for what is missing. The optional ones are for videos and the viewer.
survey() {
  needed=
  optional=
  has_header numbers || needed="$needed g++"
  "$python" -c 'import ensurepip' 2>/dev/null || needed="$needed python3-venv"
  has_python_headers || needed="$needed python3-dev"
  has ffmpeg || optional="$optional ffmpeg"
  has_library libOSMesa || optional="$optional libosmesa6"
  has_header imgui/imgui.h || optional="$optional libimgui-dev"
  has_header GLFW/glfw3.h || optional="$optional libglfw3-dev"
  has_library libGLX_ || optional="$optional libglx-mesa0 libgl1-mesa-dri"
  if [ "$1" != run ]; then
    has Xvfb || needed="$needed xvfb"
    has xdotool || needed="$needed xdotool"
    has_header toml++/toml.h || needed="$needed libtomlplusplus-dev"
    has_header gtest/gtest.h || needed="$needed libgtest-dev"
    needed="$needed$optional"
    optional=
  fi
}

survey "$1"
if [ "$1" = missing ]; then
  echo "$needed"
  exit 0
fi
[ -n "$needed$optional" ] || exit 0

as_root=
[ "$(id -u)" -eq 0 ] || as_root=sudo
if has apt-get && { [ -z "$as_root" ] || has sudo; }; then
  echo "Installing:$needed$optional"
  # shellcheck disable=SC2086
  { $as_root apt-get update -qq || true; } &&
    $as_root env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends $needed $optional >/dev/null || true
  survey "$1"
fi

if [ -n "$optional" ]; then
  echo "Could not install:$optional. Videos or the viewer may be missing." >&2
fi
if [ -n "$needed" ]; then
  echo "Could not install:$needed. These are Debian's names; install them or their equivalents." >&2
  exit 1
fi
