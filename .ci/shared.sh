# Steps that the scripts of this folder share.

# use_folder [FOLDER]: sets `work` to the folder, or to one that is deleted at the end.
use_folder() {
  work=${1:-$(mktemp -d)}
  [[ ${1:-} ]] || trap 'rm -rf "$work"' EXIT
  mkdir -p "$work"
  work=$(realpath "$work")
}

debian() {
  dpkg --verify "$@" &>/dev/null && return
  apt-get update -qq
  apt-get install -qq --no-install-recommends "$@" >/dev/null
}

# configure SOURCE FOLDER CMAKE_OPTION..., with the headers that docs/cpp.md has pip fetch.
configure() {
  [[ -d $work/headers ]] || python3 -m pip install --quiet --no-deps --target "$work/headers" \
    "cmeel-eigen>=3.4,<4" nlohmann-json pythran==0.19.0
  cmake -S "$1" -B "$2" --log-level=WARNING --no-warn-unused-cli \
    -DCMAKE_PREFIX_PATH="$work/headers" -DLGLG_WARNINGS_AS_ERRORS=ON "${@:3}"
}

# build SOURCE FOLDER CMAKE_OPTION...
build() {
  configure "$@"
  cmake --build "$2" --parallel "$(nproc)"
}

# run_each PREFIX NAME...: calls the function PREFIX_NAME for each name.
run_each() {
  local name started
  for name in "${@:2}"; do
    declare -F "$1_$name" >/dev/null || { echo "there is no $1 '$name'" >&2; exit 2; }
  done
  for name in "${@:2}"; do
    echo "== $name"
    started=$SECONDS
    "$1_$name"
    echo "== $name passed in $((SECONDS - started)) s"
  done
}
