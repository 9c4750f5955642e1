package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/dop251/goja"
	"modernc.org/quickjs"

	"github.com/codemode/codemode"
)

// ours runs a script on a fresh heap, with the check and the default budgets.
func ours(rt *codemode.Runtime, script string) job {
	return func() (string, error) {
		result := rt.Run(context.Background(), script)
		if !result.OK() {
			return "", errors.New(result.Text())
		}
		return string(result.Value.Bytes), nil
	}
}

// asProgram makes a script a program that passes its result, as JSON, or its error to report.
func asProgram(script, report string) string {
	return fmt.Sprintf("(async () => {%s\n})().then((v) => %[2]s(JSON.stringify(v)), (e) => %[2]s(%q + e))", script, report, failureMark)
}

const failureMark = "!"

func outcome(reported string, err error) (string, error) {
	if message, failed := strings.CutPrefix(reported, failureMark); failed {
		return "", errors.New(message)
	}
	return reported, err
}

// onGoja runs a script on a fresh VM, which prepare may add to.
func onGoja(script string, prepare func(*goja.Runtime) error) job {
	program := asProgram(script, "report")
	return func() (string, error) {
		var reported string
		vm := goja.New()
		err := vm.Set("report", func(call goja.FunctionCall) goja.Value {
			reported = call.Argument(0).String()
			return nil
		})
		if err == nil && prepare != nil {
			err = prepare(vm)
		}
		if err == nil {
			_, err = vm.RunString(program)
		}
		return outcome(reported, err)
	}
}

// onModernc runs a script on QuickJS as translated to Go.
func onModernc(script string) job {
	program := "var reported; const report = (text) => { reported = text };" + asProgram(script, "report") + "; 0"
	return func() (string, error) {
		vm, err := quickjs.NewVM()
		if err != nil {
			return "", err
		}
		defer vm.Close()
		if _, err := vm.Eval(program, quickjs.EvalGlobal); err != nil {
			return "", err
		}
		if _, err := vm.ExecutePendingJobs(); err != nil {
			return "", err
		}
		reported, err := vm.Eval("reported", quickjs.EvalGlobal)
		return outcome(fmt.Sprint(reported), err)
	}
}

func quickJSProcess(script string) *exec.Cmd {
	cmd := exec.Command(cmp.Or(os.Getenv("QJS"), "qjs"), "--std", "-e", "std.evalScript(std.in.readAsString())")
	return programFrom(cmd, asProgram(script, "console.log"))
}

// programFrom gives cmd its program on standard input, as a library is too long for an argument.
func programFrom(cmd *exec.Cmd, program string) *exec.Cmd {
	cmd.Stdin = strings.NewReader(program)
	return cmd
}

// onQuickJS runs a script in a process of C QuickJS, whose start of about a millisecond is timed too.
func onQuickJS(script string) job {
	return func() (string, error) {
		out, err := quickJSProcess(script).Output()
		return outcome(strings.TrimSpace(string(out)), err)
	}
}

// nodeDriver times the parsing and running of the program on its standard input.
const nodeDriver = `const program = fs.readFileSync(0, "utf8"), start = process.hrtime.bigint();
globalThis.report = (text) => console.log(process.hrtime.bigint() - start + " " + text);
vm.runInThisContext(program);`

// onNode runs a script on V8's interpreter. Node is slow to start, so it times itself.
func onNode(script string) trial {
	return func() (t timing) {
		out, err := programFrom(exec.Command("node", "--jitless", "-e", nodeDriver), asProgram(script, "report")).Output()
		nanoseconds, reported, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
		if err == nil {
			t.time, err = time.ParseDuration(nanoseconds + "ns")
		}
		t.result, t.err = outcome(reported, err)
		return t
	}
}

// buildCmrepl builds the program in dir, and returns its path.
func buildCmrepl(dir string) (string, error) {
	program := filepath.Join(dir, "cmrepl")
	build := exec.Command("go", "build", "-o", program, "./cmd/cmrepl")
	build.Dir = ".."
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building cmrepl: %w: %s", err, out)
	}
	return program, nil
}
