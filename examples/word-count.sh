#!/bin/sh
# Counts the words of a mention and of each file attached to it, and attaches the files' counts.
#   bandstand run --as Counter -- examples/word-count.sh
set -eu

echo "Your message has $(wc -w | tr -d ' ') words."

cd "$BANDSTAND_INPUT_DIR"
for file in *; do
  if [ -f "$file" ]; then
    printf '%s\t%s\n' "$(wc -w <"$file" | tr -d ' ')" "$file" >>"$BANDSTAND_OUTPUT_DIR/counts.tsv"
  fi
done
