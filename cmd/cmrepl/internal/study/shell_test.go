package study

import "testing"

func TestPlainlyReadOnlyScripts(t *testing.T) {
	for _, script := range []string{
		`ls`, `ls -la src/`, `/bin/cat a b`, `cd src && grep -rn "a|b > c" . | head -20`, "pwd\nls # rm -rf x\n",
		`grep 'x$(y)' f 2>/dev/null || true`, `cat f 2>&1 | wc -l`, `wc -l < f`, "ls \\\n  -l", `ls >/dev/null`,
		`grep "a\"; rm b" f`, `grep a\;b f`, `echo "$HOME"`, `LC_ALL=C sort -rn f | uniq -c`, `grep "a$" f`,
		`find . \( -name '*.go' -o -name '*.js' \) -print`, `find . -name x -print0 | xargs -0 -n 1 grep y`,
		`sed -n '10,20p' f`, `sed -n -e 1p -e '$p' f`, `sed 's/a\/w/b/g;3q' f`, `sed -ne '/^a/,/^b/p' f`,
		`awk -F: '$3 > 5 || NR == 1 {print $1}' f`, `rg --pretty x`, `date +%s`, `env | sort`, `command -v go`,
		`git status`, `git -C repo --no-pager log --oneline -5`, `git diff HEAD~1 -- a`, `git branch`, `git branch -a`,
		`git tag -l 'v*'`, `git remote -v`, `git stash list`, `git config --get user.name`, `[ -f a ] && cat a`,
	} {
		if !scriptOnlyReads(script) {
			t.Errorf("%q counts as a write", script)
		}
	}
}

func TestScriptsThatMayWrite(t *testing.T) {
	for _, script := range []string{
		``, `# nothing`, `rm f`, `./cat f`, `catalog`, `go test ./...`, `ls; rm f`, "ls\nrm f", `ls && make`, `ls | tee f`,
		`ls & rm f`, `ls &`, `cat a > b`, `cat a>b`, `cat a >> b`, `cat a 2> b`, `cat a &> b`, `cat a >| b`, `cat a >&b`, `cat <> a`,
		`> f`, `cat <<EOF`, `echo $(rm f)`, `echo "$(rm f)"`, "echo `rm f`", `cat <(rm f)`, `(rm f)`, `echo 'a`, `ls a#b; rm f`,
		`echo "\\"; rm f`, `echo $'\''; rm f #'`, `$CMD f`, `PATH=. ls`, `sudo ls`, `env rm f`, `command rm f`, `date -s now`,
		`find . -delete`, `find . -exec rm {} \;`, `find . "-delete"`, `fd -x rm`, `ls | xargs rm`, `ls | xargs sort`, `xargs`,
		`sort -o f f`, `sort -ro f f`, `sort --out=f f`, `uniq a b`, `uniq - b`, `tree -o f`, `rg --pre=sh x`,
		`sed -i s/a/b/ f`, `sed s/a/b/ -i f`, `sed -ni 1p f`, `sed --in-place 1d f`, `sed 'w out' f`, `sed 's/a/b/w out' f`,
		`sed 's/a/b/e' f`, `sed -f script f`, `sed -e 1p -e 'w out' f`, `sed`,
		`awk '{print > "f"}'`, `awk '{system("rm f")}'`, `awk '{print | "sh"}'`, `awk -f prog f`, `awk -i inplace 1 f`,
		`git`, `git -C`, `git -C x`, `git commit -m x`, `git checkout main`, `git -c core.pager=sh log`, `git diff --output=f`,
		`git branch new`, `git branch -D old`, `git tag v1`, `git stash`, `git remote add a b`, `git config a b`, `git reflog expire`,
	} {
		if scriptOnlyReads(script) {
			t.Errorf("%q counts as read-only", script)
		}
	}
}
