#!/bin/sh
# Usage: unpack-foreign-package.sh ARCHITECTURE PACKAGE FOLDER
# Unpacks a Debian package of another architecture, and changes nothing in the system.
set -eu

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial" "$3"
folder=$(realpath "$3")

apt_get() {
    apt-get -qq -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" \
        -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work" -o Acquire::Retries=3 \
        -o APT::Sandbox::User="$(id -un)" "$@"
}

architecture=$1
cd "$work"
apt_get update || echo "going on with the package lists that arrived" >&2
apt_get download "$2"
dpkg --extract ./*.deb "$folder"
