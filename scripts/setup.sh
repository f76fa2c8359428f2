# shellcheck shell=bash disable=SC2034  # The scripts use its variables.
# The set-up that the scripts share. A script sources this file, then asks for what it needs:
#
#   source "$(dirname "$0")/setup.sh" || exit
#   need_packages "${BUILD_PACKAGES[@]}" wrk
#   configure release -DSTATOR_BUILD_BENCHMARKS=ON
#   build release stator_command
#
# All of it writes to stderr, which leaves stdout to the script's results.

set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
VENV=$ROOT/.venv
JOBS=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

# Debian 12's default Boost is older than 1.81. Later systems have dropped the numbered package.
BOOST_PACKAGE=libboost-dev
if grep -qs bookworm /etc/os-release; then BOOST_PACKAGE=libboost1.81-dev; fi

BUILD_PACKAGES=(g++ cmake ninja-build libabsl-dev libxxhash-dev libmimalloc-dev libsimdjson-dev
  "$BOOST_PACKAGE" libcli11-dev libyaml-cpp-dev libdeflate-dev libcurl4-openssl-dev libjs-chart.js
  libicu-dev libmd-dev zlib1g-dev)
TEST_PACKAGES=("${BUILD_PACKAGES[@]}" libgtest-dev libgmock-dev make python3-venv python3-dev
  librapidcheck-dev ca-certificates awscli)
BENCH_PACKAGES=(libbenchmark-dev liblmdb-dev librocksdb-dev libsqlite3-dev)
LINT_PACKAGES=(git clang-format shellcheck python3-venv ca-certificates)
CLANG_PACKAGES=(clang libclang-rt-dev lld llvm)
# What cmake/source_libraries.cmake compiles.
SOURCE_PACKAGES=(abseil icu libmd simdjson yaml-cpp zlib)

# Homebrew's names for Debian's packages. macOS or its command line tools bring the others.
formula_for() {
  case $1 in
    cmake | shellcheck | clang-format | awscli | maven | ccache | wrk) echo "$1" ;;
    ninja-build) echo ninja ;;
    libabsl-dev) echo abseil ;;
    libboost*) echo boost ;;
    libdeflate-dev | libmd-dev) echo "${1%-dev}" ;;
    libicu-dev) echo icu4c ;;
    libgtest-dev) echo googletest ;;
    libjs-chart.js | npm) echo node ;;
    python3-dev) echo python ;;
    golang-go) echo go ;;
    libxxhash-dev | libsimdjson-dev | libcli11-dev | libyaml-cpp-dev | librapidcheck-dev)
      local name=${1#lib}
      echo "${name%-dev}"
      ;;
  esac
}

say() { printf '%s\n' "$*" >&2; }

fail() {
  say "$*"
  exit 1
}

# Installs those of the named Debian packages that are missing, or else Homebrew's equivalents.
need_packages() {
  if command -v apt-get >/dev/null; then
    need_debian_packages "$@"
  elif command -v brew >/dev/null; then
    need_formulae "$@"
  else
    say "There is no apt or Homebrew here. If a step fails, install the equivalents of: $*"
  fi
}

need_formulae() {
  local package formula folder
  for package in "$@"; do
    formula=$(formula_for "$package")
    [[ $formula ]] || continue
    folder=$(brew --prefix "$formula")
    [[ -d $folder ]] || brew install "$formula" >&2
    # Homebrew keeps some, such as ICU, out of the folders that CMake searches.
    export CMAKE_PREFIX_PATH=$folder${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
  done
}

need_debian_packages() {
  local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  local advice="As root, run: apt-get install ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "Packages are missing, and there is no sudo. $advice"
    as_root=(sudo "${as_root[@]}")
  fi
  say "Installing ${missing[*]}"
  # One unreachable source fails the update, though the others may have all that we need.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" apt-get install -qq --no-install-recommends "${missing[@]}" >&2 ||
    fail "Could not install the missing packages. $advice"
}

# conda_install FOLDER PACKAGE...: makes an environment of conda-forge's packages.
conda_install() {
  local conda
  conda=$(command -v micromamba mamba conda | head -n 1) || [[ $conda ]] ||
    fail "Installing ${*:2} from conda-forge needs micromamba, mamba or conda on the PATH."
  say "Installing ${*:2} into $1"
  "$conda" create --yes --quiet --prefix "$1" --channel conda-forge "${@:2}" >&2
}

# Prints the address and the release that this system's apt takes Debian's packages from.
debian_archive() {
  local release mirror
  # shellcheck source=/dev/null
  release=$(source /etc/os-release && echo "$VERSION_CODENAME")
  # shellcheck disable=SC2016  # The variable is apt's.
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $release" |
    grep -E '/debian/$' | sed -n 1p) || fail "apt knows of no Debian mirror for $release."
  echo "$mirror $release"
}

# Unpacks the named source packages of Debian's into build/sources, unless they are there.
# apt works on lists of its own here, so this changes nothing in the system.
need_sources() {
  local sources=$ROOT/build/sources apt=$ROOT/build/sources/apt library archive missing=()
  for library in "$@"; do [[ -d $sources/$library ]] || missing+=("$library"); done
  ((${#missing[@]} > 0)) || return 0
  need_packages dpkg-dev bzip2
  archive=$(debian_archive)
  say "Fetching the sources of ${missing[*]}"
  rm -rf "$apt"
  mkdir -p "$apt/lists/partial"
  echo "deb-src $archive main" >"$apt/sources.list"
  local options=(-qq -o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt" -o "APT::Sandbox::User=$(id -un)")
  apt-get "${options[@]}" update >&2
  (cd "$apt" && apt-get "${options[@]}" source --download-only "${missing[@]}" >&2)
  for library in "${missing[@]}"; do
    dpkg-source --no-copy --extract "$apt/$library"_*.dsc "$apt/$library" &>"$apt/log" ||
      fail "$(cat "$apt/log")"
    mv "$apt/$library" "$sources"
  done
  rm -r "$apt"
}

# Installs a file of pinned Python packages into .venv, unless it is installed already.
need_python_packages() {
  local requirements=$ROOT/$1 installed=$VENV/installed-${1//\//-}
  cmp -s "$requirements" "$installed" && return
  say "Installing $1 into .venv"
  [[ -x $VENV/bin/pip ]] || python3 -m venv "$VENV"
  "$VENV/bin/pip" install --quiet --disable-pip-version-check -r "$requirements" >&2
  cp "$requirements" "$installed"
}

# Installs tests/package-lock.json into tests/node_modules, unless it is installed already.
need_node_packages() {
  local lock=$ROOT/tests/package-lock.json installed=$ROOT/tests/node_modules/.installed
  command -v npm >/dev/null || need_packages npm ca-certificates
  cmp -s "$lock" "$installed" && return
  (cd "$ROOT/tests" && npm ci --ignore-scripts --loglevel=error >&2)
  cp "$lock" "$installed"
}

# Debian's Go is enough to lint the Go module. Its tests need a later one: see docs/development.md.
need_go_and_maven() {
  command -v go >/dev/null || need_packages golang-go ca-certificates
  command -v mvn >/dev/null || need_packages maven default-jdk-headless
}

# Installs OpenTofu and its AWS provider from conda-forge into build/tofu, unless they are there.
need_tofu() {
  [[ -x $ROOT/build/tofu/bin/tofu ]] && return
  if ! command -v micromamba >/dev/null; then
    say "There is no micromamba to install OpenTofu with. Install it, or add: -k 'not terraform'"
    return
  fi
  micromamba create --yes --quiet --prefix "$ROOT/build/tofu" --channel conda-forge \
    opentofu=1.11.5 terraform-provider-aws=6.46.0 >&2
}

# configure PRESET [CMAKE OPTION...]: silent unless it fails.
configure() {
  local output
  output=$(cmake -S "$ROOT" --preset "$@" 2>&1) || fail "$output"
}

# build PRESET [TARGET...]
build() {
  (cd "$ROOT" && cmake --build --preset "$1" --parallel "$JOBS" ${2:+--target} "${@:2}" >&2)
}
