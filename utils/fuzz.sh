#!/usr/bin/env bash
# fuzz.sh FOLDER SECONDS [CORPUS...] fuzzes the reader that was built in FOLDER.
# `make fuzz` calls this. Findings and the growing corpus stay in FOLDER.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
folder=$1 seconds=$2
shift 2

mkdir -p "$folder/corpus"
for seed in "$root"/test/Target/SPIRV/*.spvasm; do
  spirv-as "$seed" -o "$folder/corpus/$(basename "$seed" .spvasm).spv"
done
"$folder/bin/spv-reader-fuzzer" -max_total_time="$seconds" -max_len=16384 \
  -timeout=20 -artifact_prefix="$folder/" "$folder/corpus" "$@"
