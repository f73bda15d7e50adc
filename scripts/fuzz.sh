#!/usr/bin/env bash
# Runs every fuzz target for a time, one after another, and fails if any does.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ ! ${1-} =~ ^([0-9]+[smh])+$ ]]; then
	echo "usage: scripts/fuzz.sh TIME [PACKAGE...], where TIME is for each target, such as 30s or 5m" >&2
	exit 2
fi
time=$1
shift
(($# > 0)) || set -- ./...

# Read from the source, since "go test -list" would build the tests of every package.
files=$(go list -f '{{range .TestGoFiles}}{{$.ImportPath}} {{$.Dir}}/{{.}}
{{end}}{{range .XTestGoFiles}}{{$.ImportPath}} {{$.Dir}}/{{.}}
{{end}}' "$@")

ran=0 failed=0
while read -r package file; do
	[[ -n $file ]] || continue
	while read -r target; do
		ran=$((ran + 1))
		# By default Go spends up to a minute on shrinking each input that finds new code.
		if output=$(go test "$package" -run '^$' -fuzz "^$target\$" -fuzztime "$time" -fuzzminimizetime 20x 2>&1 </dev/null); then
			inputs=$(sed -n 's/.* execs: \([0-9]*\) .*/\1/p' <<<"$output" | tail -n 1)
			if ((${inputs:-0} >= 500)); then # the seeds count too
				echo "ok    $package $target: $inputs inputs"
				continue
			fi
			output="It tried only ${inputs:-0} inputs in $time; give it longer."
		fi
		failed=$((failed + 1))
		printf 'FAIL  %s %s\n%s\n' "$package" "$target" "$output"
	done < <(sed -n 's/^func \(Fuzz[A-Za-z0-9_]*\)(.*testing\.F).*/\1/p' "$file")
done <<<"$files"

echo "$ran fuzz targets, $failed failed"
((ran > 0 && failed == 0))
