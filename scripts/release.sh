#!/usr/bin/env bash
# Builds the archives of a release, and their checksums, in dist/VERSION.
set -euo pipefail
cd "$(dirname "$0")/.."

all_targets=({linux,darwin,windows}/{amd64,arm64})

refuse() {
	echo "release: $1" >&2
	echo "usage: scripts/release.sh VERSION [OS/ARCH...]" >&2
	exit 2
}

# The licences of what is compiled in ask to travel with the binary.
third_party_licences() {
	local module dir file
	printf '==== The Go standard library ====\n\n'
	cat "$(go env GOROOT)/LICENSE" 2>/dev/null || echo "https://go.dev/LICENSE" # a distribution may move it
	go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/vitals | sort -u |
		while read -r module dir; do
			printf '\n==== %s ====\n' "$module"
			find "$dir" -maxdepth 1 -type f \( -iname '*licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) | sort |
				while read -r file; do
					echo
					cat "$file"
				done
		done
}

# pack builds for GOOS and GOARCH, and leaves one archive in the folder $out.
pack() {
	local name=vitals-$version-$GOOS-$GOARCH
	mkdir "$work/$name"
	go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$work/$name/" ./cmd/vitals
	cp LICENSE README.md "$work/$name"
	cp -R docs "$work/$name"
	third_party_licences >"$work/$name/THIRD-PARTY-LICENSES"
	if [[ $GOOS == windows ]]; then
		(cd "$work" && zip -qrX "$out/$name.zip" "$name")
	else
		COPYFILE_DISABLE=1 tar -C "$work" --owner=0 --group=0 --numeric-owner -czf "$out/$name.tar.gz" "$name"
	fi
}

checksums() {
	if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}

(($# > 0)) || refuse "name the version, such as 1.2.0"
version=${1#v}
shift
# The version also goes into the Hermes plugin's manifest, where 1.2 would be a number.
[[ $version =~ ^[0-9]+\.[0-9]+\.[0-9]+([-+][0-9A-Za-z.+-]+)?$ ]] || refuse "\"$version\" is no version like 1.2.0 or 1.2.0-rc.1"
(($# > 0)) || set -- "${all_targets[@]}"
for target; do
	[[ " ${all_targets[*]} " == *" $target "* ]] || refuse "\"$target\" is none of ${all_targets[*]}"
	[[ $target != windows/* ]] || command -v zip >/dev/null || refuse "the archives for Windows need the program zip"
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
out=$work/archives
umask 022
mkdir "$out"
for target; do
	echo "Building $target" >&2
	CGO_ENABLED=0 GOOS=${target%/*} GOARCH=${target#*/} pack
done
(cd "$out" && checksums vitals-* >SHA256SUMS)

# Only now, so that a failed build leaves no half of a release.
mkdir -p dist
echo '*' >dist/.gitignore
rm -rf "dist/$version"
mv "$out" "dist/$version"
ls "dist/$version"/*
