#!/usr/bin/env bash
# Runs the judge end to end against a local llama.cpp server.
set -euo pipefail

usage() {
	cat <<'END'
Usage: scripts/judge-with-llama.sh [OPTION...] [--labels FILE PATH...]

Start a llama.cpp server on loopback, have it judge the demo's sessions, and
print the share of valid answers. With --labels, also measure the judge on the
logs in PATH. Your own store, settings and consent are not used.

  --model MODEL    a GGUF file, or a SmolLM2 model by its name
                   (default HuggingFaceTB/SmolLM2-1.7B-Instruct)
  --sample N       judge N demo sessions; 0 for none (default 16)
  --labels FILE    known outcomes, as for "vitals eval"
  --eval-sample N  judge N labelled sessions (default 24)
  --context N      the server's context, in tokens (default 8192)
  --output FOLDER  keep the verdicts and the server's log there

It needs Go, Python 3.11 or later, and either llama-server or micromamba.
Downloads are kept in ${XDG_CACHE_HOME:-~/.cache}/vitals-llama. The default
model is a download of 3.4 GB. Converting it needs 9 GB of disk and leaves
1.8 GB. Running it needs about 6 GB of memory.
llama-server reads further settings from variables such as LLAMA_ARG_THREADS.
END
}

readonly llama_cpp=9222 gguf=0.19.0 huggingface_hub=2.8.0
# conda-forge's x86 build uses no AVX, and there Q8_0 writes faster than Q4_0.
readonly quantisation=Q8_0
readonly cache=${XDG_CACHE_HOME:-$HOME/.cache}/vitals-llama
scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

model=HuggingFaceTB/SmolLM2-1.7B-Instruct
sample=16 eval_sample=24 context=8192
labels='' output='' logs=()
server_pid=''

step() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

fail() {
	echo "${0##*/}: $1" >&2
	exit "${2:-1}"
}

need() { command -v "$1" >/dev/null || fail "${2:-$1 is needed, and is not on the PATH}"; }

read_arguments() {
	while (($#)); do
		case $1 in
		-h | --help) usage && exit ;;
		--model) model=${2-} ;;
		--sample) sample=${2-} ;;
		--labels) labels=${2-} ;;
		--eval-sample) eval_sample=${2-} ;;
		--context) context=${2-} ;;
		--output) output=${2-} ;;
		-*) fail "unknown option $1; see --help" 2 ;;
		*) logs+=("$1") && shift && continue ;;
		esac
		[[ ${2-} ]] || fail "$1 needs a value" 2
		shift 2
	done
}

check_arguments() {
	local path positive='^[1-9][0-9]*$'
	[[ $sample == 0 || $sample =~ $positive ]] || fail "--sample needs a number from 0 up" 2
	[[ $eval_sample =~ $positive ]] || fail "--eval-sample needs a number from 1 up" 2
	[[ $context =~ $positive ]] || fail "--context needs a number from 1 up" 2
	[[ -f $model || $model != *.gguf && $model =~ ^[[:alnum:]][[:alnum:]_.-]*/[[:alnum:]][[:alnum:]_.-]*$ ]] ||
		fail "$model is neither a file nor a model's OWNER/NAME" 2
	if [[ $labels || ${#logs[@]} != 0 ]]; then
		[[ $labels && ${#logs[@]} != 0 ]] || fail "--labels and the paths of the logs need each other" 2
		for path in "$labels" "${logs[@]}"; do
			[[ -e $path ]] || fail "$path doesn't exist" 2
		done
	fi
}

find_llama() {
	command -v llama-server >/dev/null && return
	local folder=$cache/llama.cpp-$llama_cpp
	if [[ ! -e $folder/complete ]]; then
		need micromamba "either llama-server or micromamba is needed, and neither is on the PATH"
		step "Installing llama.cpp from conda-forge"
		rm -rf "$folder"
		micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "llama.cpp=$llama_cpp"
		touch "$folder/complete"
	fi
	PATH=$PATH:$folder/bin
	if [[ $(uname -m) == x86_64 ]]; then
		# This build converts half-precision numbers in software. Avoiding them more than doubles its speed.
		export LLAMA_ARG_FLASH_ATTN=${LLAMA_ARG_FLASH_ATTN:-off}
		export LLAMA_ARG_CACHE_TYPE_K=${LLAMA_ARG_CACHE_TYPE_K:-f32} LLAMA_ARG_CACHE_TYPE_V=${LLAMA_ARG_CACHE_TYPE_V:-f32}
	fi
}

# convert_model NAME FILE downloads a model, and leaves it quantised in FILE.
convert_model() {
	local tools=$cache/gguf-$gguf-hub-$huggingface_hub download=$2.download
	need llama-quantize
	step "Downloading and converting $1"
	if [[ ! -e $tools/complete ]]; then
		python3 -m venv --clear "$tools"
		"$tools/bin/pip" install --quiet --disable-pip-version-check "gguf==$gguf" "huggingface_hub==$huggingface_hub"
		touch "$tools/complete"
	fi
	"$tools/bin/hf" download --quiet --local-dir "$download" "$1" \
		config.json tokenizer.json tokenizer_config.json model.safetensors >/dev/null
	"$tools/bin/python" "$scripts/smollm_to_gguf.py" "$download" "$download/whole.gguf"
	nice llama-quantize "$download/whole.gguf" "$download/quantised.gguf" "$quantisation" >"$download/log" 2>&1 ||
		fail "llama-quantize failed; see $download/log"
	mv "$download/quantised.gguf" "$2"
	rm -rf "$download"
}

find_model() {
	model_file=$model
	[[ -f $model_file ]] && return
	model_file=$cache/models/$model-$quantisation.gguf
	[[ -f $model_file ]] || convert_model "$model" "$model_file"
}

is_ready() {
	python3 - "$port" 2>/dev/null <<'END'
import http.client, sys
connection = http.client.HTTPConnection("127.0.0.1", int(sys.argv[1]), timeout=5)
connection.request("GET", "/health")
sys.exit(connection.getresponse().status != 200)
END
}

start_server() {
	local deadline=$((SECONDS + 300))
	port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
	api_key=$(python3 -c 'import secrets; print(secrets.token_hex())')
	LLAMA_API_KEY=$api_key nice llama-server --model "$model_file" --host 127.0.0.1 --port "$port" \
		--ctx-size "$context" --parallel 1 >"$output/server.log" 2>&1 &
	server_pid=$!
	until is_ready; do
		if ! kill -0 "$server_pid" 2>/dev/null || ((SECONDS > deadline)); then
			tail "$output/server.log" >&2
			fail "llama-server didn't start"
		fi
		sleep 1
	done
}

clean_up() {
	if [[ $server_pid ]]; then
		# It has nothing to save, and would finish its prompt before a gentler signal.
		kill -KILL "$server_pid" 2>/dev/null || true
		wait "$server_pid" 2>/dev/null || true
	fi
	rm -rf "$temporary"
}

# The server has one slot, where a second call would only wait. A processor
# can take minutes over one call, and costs nothing, so the budget is lifted.
vitals() {
	env -i HOME="$temporary/home" \
		VITALS_JUDGE_BASE_URL="http://127.0.0.1:$port/v1" \
		VITALS_JUDGE_MODEL="$(basename "$model_file" .gguf)" \
		VITALS_JUDGE_API_KEY="$api_key" \
		VITALS_JUDGE_CONCURRENCY=1 \
		VITALS_JUDGE_TIMEOUT=15m \
		VITALS_JUDGE_DAILY_CALLS=1000000 \
		VITALS_JUDGE_DAILY_TOKENS=1000000000 \
		"$temporary/vitals" "$@"
}

read_arguments "$@"
check_arguments
need go
need python3

temporary=$(mktemp -d)
trap clean_up EXIT
output=${output:-$temporary}
mkdir -p "$cache" "$output" "$temporary/home"
find_llama
find_model

step "Building vitals"
go build -C "$scripts/.." -o "$temporary/vitals" ./cmd/vitals

step "Starting llama-server with ${model_file##*/}"
llama-server --version
start_server
vitals consent grant judge.send --yes

if ((sample)); then
	step "Judging the demo's sessions"
	vitals scan --demo >/dev/null
	# judge fails if any session gets no verdict, which is a result here.
	vitals judge --demo --sample "$sample" --json >"$output/judged.jsonl" || true
	step "Answers"
	python3 "$scripts/summarise_runs.py" <"$output/judged.jsonl"
fi

if [[ $labels ]]; then
	step "Measuring the judge against the labels"
	vitals eval --deep --sample "$eval_sample" --labels "$labels" "${logs[@]}" | tee "$output/eval.txt"
fi

step "Done"
