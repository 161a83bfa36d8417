#!/usr/bin/env bash
# fuzz.sh FOLDER reader|ptx SECONDS [CORPUS...] runs a fuzzer that was built in
# FOLDER. `make fuzz` calls this. Findings and the growing corpus stay in FOLDER.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
folder=$1 fuzzer=$2 seconds=$3
shift 3

corpus=$folder/corpus-$fuzzer
mkdir -p "$corpus"
if [[ $fuzzer == ptx ]]; then
  # Each string of the tests that holds a statement is a seed.
  grep -ohP '(?<=")[^"]*;[^"]*(?=")' "$root"/test/Conversion/PTX/*.mlir |
    split --lines=1 --suffix-length=3 - "$corpus/seed-"
else
  for seed in "$root"/test/Target/SPIRV/*.spvasm; do
    spirv-as "$seed" -o "$corpus/$(basename "$seed" .spvasm).spv"
  done
fi
"$folder/bin/spv-$fuzzer-fuzzer" -max_total_time="$seconds" -max_len=16384 \
  -timeout=20 -artifact_prefix="$folder/" "$corpus" "$@"
