#!/bin/sh
# Prints the commit of this source tree, marked if the code has changed since. New results are no such change.
cd "$(dirname "$0")/../.." && [ -e .git ] && commit=$(git rev-parse --short=10 HEAD 2>/dev/null) || exit 1
git --no-optional-locks diff --quiet HEAD -- . ':!results' ':!docs' ':!README.md' || commit=$commit-dirty
echo "$commit"
