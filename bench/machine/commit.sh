#!/bin/sh
# Prints this source tree's commit, marked if the code has changed since, and its date. New results are no change.
cd "$(dirname "$0")/../.." && [ -e .git ] && commit=$(git rev-parse --short=10 HEAD 2>/dev/null) || exit 1
git --no-optional-locks diff --quiet HEAD -- . ':!results' ':!docs' ':!README.md' || commit=$commit-dirty
echo "$commit $(TZ=UTC git log -1 --no-show-signature --format=%cd --date=format-local:%Y-%m-%dT%H:%M:%SZ)"
