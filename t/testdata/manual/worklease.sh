git dibs hook install pre-commit
git dibs claim src/ -m 'refactor auth' --agent alice
export DIBS_AGENT=bob
git dibs claim lib/
mkdir src lib && touch README.md src/token.go lib/1 lib/2 lib/3 lib/4 lib/5 lib/6 lib/7 lib/8
git add -A && git commit --no-verify -m work
