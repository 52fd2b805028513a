# shellcheck shell=bash
# Creates pinned conda-forge environments in the user's cache. Source this file.

runnel_cache=${RUNNEL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/runnel}
readonly micromamba_version=2.3.3-0

die() {
  echo "runnel: $*" >&2
  exit 1
}

# Prints conda's name for this machine's platform.
host_platform() {
  case $(uname -sm) in
    "Linux x86_64") echo linux-64 ;;
    "Linux aarch64") echo linux-aarch64 ;;
    *) die "only Linux on x86-64 or 64-bit Arm is supported, and this is $(uname -sm)." ;;
  esac
}

# Downloads micromamba to $1, and keeps it only if it matches its makers' checksum.
download_micromamba() {
  local releases=${RUNNEL_MICROMAMBA_RELEASES:-https://github.com/mamba-org/micromamba-releases/releases/download}
  local url partial=$1.$$ published actual
  url=$releases/$micromamba_version/micromamba-$(host_platform)
  local remedy="Put micromamba, mamba or conda on PATH, and try again."
  echo "runnel: downloading micromamba $micromamba_version" >&2
  mkdir -p "$(dirname "$1")"
  published=$(curl --fail --silent --show-error --location "$url.sha256") ||
    die "cannot download $url.sha256. $remedy"
  if ! curl --fail --silent --show-error --location --output "$partial" "$url"; then
    rm -f "$partial"
    die "cannot download $url. $remedy"
  fi
  actual=$(sha256sum <"$partial")
  if [[ ${published:0:64} != "${actual:0:64}" ]]; then
    rm -f "$partial"
    die "$url does not match its checksum. $remedy"
  fi
  chmod +x "$partial"
  mv "$partial" "$1"
}

# Prints the path of a program that can create an environment.
conda_client() {
  local name downloaded=$runnel_cache/micromamba-$micromamba_version/micromamba
  for name in micromamba mamba conda; do
    type -P "$name" && return
  done
  [[ -x $downloaded ]] || download_micromamba "$downloaded"
  echo "$downloaded"
}

# Prints the prefix of the environment that holds the packages listed in file $1. They are for the platform $2, or
# else this machine's. A line that starts with a platform in brackets counts only for that platform.
environment_for() {
  local platform specs prefix client
  platform=${2:-$(host_platform)} || return
  mapfile -t specs < <(sed -E -e "s/^\[$platform\] +//" -e '/^(#|\[|$)/d' "$1")
  prefix=$runnel_cache/env-${2:+$2-}$(echo "${specs[*]}" | sha256sum | cut -c 1-12)
  if [[ ! -e $prefix/.complete ]]; then
    mkdir -p "$runnel_cache"
    (
      flock 9
      [[ -e $prefix/.complete ]] && exit
      client=$(conda_client) || exit
      echo "runnel: installing the packages of $1 into $prefix" >&2
      # An interrupted installation leaves a prefix that no client will reuse.
      rm -rf "$prefix"
      CONDA_SUBDIR=$platform MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$runnel_cache/mamba} "$client" create --yes --quiet \
        --prefix "$prefix" --override-channels --channel conda-forge "${specs[@]}" >&2 ||
        die "$client could not install the packages of $1."
      touch "$prefix/.complete"
    ) 9>"$prefix.lock" || return
  fi
  echo "$prefix"
}
