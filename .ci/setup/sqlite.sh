# cmrepl study reads OpenCode's database with this program.
command -v sqlite3 >/dev/null || from_conda sqlite sqlite
