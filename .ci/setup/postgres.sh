# The tests start Postgres themselves. It refuses to run as root, so it is installed where any user can read it.
cache=${TMPDIR:-/tmp}/codemode-ci from_conda postgres postgresql
