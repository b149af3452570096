# shellcheck shell=bash disable=SC2034
# Installs system packages, for quickstart and CI.

build_packages=(g++ make cmake libopenmpi-dev openmpi-bin libhdf5-dev
  'libkokkos-dev|libtrilinos-kokkos-dev' libcli11-dev libfmt-dev libicu-dev libmuparser-dev
  libpng-dev libexpat1-dev libssl-dev libtomlplusplus-dev zlib1g-dev python3-dev python3-venv)
test_packages=('libcatch2-dev|catch2' libhdf5-openmpi-dev libhepmc3-dev python3-h5py
  python3-matplotlib python3-mpi4py pybind11-dev)

# install_packages NAME...: installs those that are missing. 'a|b' is either, and a is preferred.
# Where that cannot be done it names them, and leaves CMake to say which are really absent.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. Fluence needs the equivalents of: $*" >&2
    return
  fi

  local wanted name missing=() chosen=() as_root=()
  for wanted in "$@"; do
    for name in ${wanted//|/ }; do
      [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed ]] && continue 2
    done
    missing+=("$wanted")
  done
  ((${#missing[@]} > 0)) || return 0

  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  if ((EUID != 0)) && ! sudo true; then
    echo "Installing needs root. Ask for these, or load their modules: ${missing[*]}" >&2
    return
  fi
  "${as_root[@]}" apt-get update -qq
  for wanted in "${missing[@]}"; do
    for name in ${wanted//|/ }; do
      [[ $(LC_ALL=C apt-cache policy "$name") == *"Candidate: "[0-9]* ]] && break
    done
    chosen+=("$name")
  done
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${chosen[@]}"
}
