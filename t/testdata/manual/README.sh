mkdir -p src/auth && echo 'package auth' >src/auth/token.go
git add -A && git commit -m auth
