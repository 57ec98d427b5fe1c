printf '1\n2\n3\n4\n5\n' >a.txt && git add -A && git commit -m a
git worktree add -b auth ../alice && git worktree add ../bob
printf '1\n2\nthree\nfour\n5\n' >../alice/a.txt && git -C ../alice commit -am words
cd ../bob
