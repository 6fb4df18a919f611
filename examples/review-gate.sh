#!/bin/sh
# A CI step that passes only if the Reviewer of examples/team.yaml approves a change.
#   git diff origin/main | examples/review-gate.sh
# Away from the server's machine, set BANDSTAND_URL and BANDSTAND_API_KEY.
set -eu

# A failure, a timeout or a turn without a reply ends the script here, with its own exit code.
review=$(bandstand send Launch --to reviewer --wait --timeout 15m \
  "Review this change. If it can ship, end with a line that says APPROVED." -)

printf '%s\n' "$review"
[ "$(printf '%s\n' "$review" | tail -n 1)" = APPROVED ]
