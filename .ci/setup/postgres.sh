# The tests start Postgres themselves. It refuses to run as root, so it is installed where any user can read it.
public=$(mktemp -d /tmp/codemode-ci.XXXXXX)
trap 'rm -rf "$scratch" "$public"' EXIT
chmod 755 "$public"
cache=$public from_conda postgres postgresql
