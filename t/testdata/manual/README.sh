mkdir -p src/auth && echo 'package auth' >src/auth/token.go
echo 'ttl = 30' >auth.conf && echo 'grep -q ttl auth.conf' >check.sh
git add -A && git commit -m auth
