#!/usr/bin/env bash
# Builds polycirc for Windows with MinGW, on Debian, and puts the zip in build/dist.
# Usage: scripts/windows.sh [CMAKE_FLAG...]
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/packages.sh windows
work=$PWD/build/windows
prefix=$work/libraries
cross=(-G Ninja --log-level=WARNING -Wno-dev --toolchain "$PWD/toolchains/x86_64-w64-mingw32.cmake"
  -DCMAKE_BUILD_TYPE=Release -DCMAKE_FIND_ROOT_PATH="$prefix")

sources=(flac fmtlib libexif libsamplerate libsndfile libzip utf8proc)

# From this machine's own Debian mirror, with lists of ours, so that apt's settings stay as they are.
fetch_sources() (
  mkdir -p "$work/sources/lists/partial"
  cd "$work/sources"
  # shellcheck disable=SC2016 # apt expands these
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' |
    sort -u >sources.list
  apt=(apt-get -qq -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=-
    -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD" -o APT::Sandbox::User="$(id -un)")
  "${apt[@]}" update
  "${apt[@]}" source "${sources[@]}" >/dev/null
)

if [[ $(cat "$prefix/ready" 2>/dev/null) != "${sources[*]}" ]]; then
  rm -rf "$work"
  fetch_sources
  # These are the same for every system.
  mkdir -p "$prefix/include" "$prefix/share/cmake"
  cp -r /usr/include/{asio,CLI,kainjow,libexif,nlohmann,stb} "$prefix/include"
  cp -r /usr/share/cmake/{CLI11,nlohmann_json} "$prefix/share/cmake"
  cmake "${cross[@]}" -S toolchains/windows_libraries -B "$work/libraries-build" \
    -DSOURCES="$work/sources" -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_C_FLAGS_RELEASE='-O1 -w'
  cmake --build "$work/libraries-build" --target install
  echo "${sources[*]}" >"$prefix/ready"
fi

mkdir -p "$work/program/notices"
for package in lib{asio,cli11,exif,flac,fmt,kainjow-mustache,samplerate0,sndfile1,stb,utf8proc,z-mingw-w64,zip}-dev \
  nlohmann-json3-dev mingw-w64-common gcc-mingw-w64-base; do
  cp "/usr/share/doc/$package/copyright" "$work/program/notices/${package%-dev}.txt"
done
cp /usr/share/common-licenses/LGPL-2.1 "$work/program/notices"
cmake "${cross[@]}" -B "$work/program" -DBUILD_TESTING=OFF -DZLIB_USE_STATIC_LIBS=ON "$@"
cmake --build "$work/program" -j "$(nproc)"
rm -rf "$work/package" build/dist/polycirc-*.zip
cpack --config "$work/program/CPackConfig.cmake" -B "$work/package"
mkdir -p build/dist
cp "$work"/package/*.zip build/dist
