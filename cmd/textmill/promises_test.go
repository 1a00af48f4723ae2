package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

const promises = "../../testdata/promises"

// The list is what programs may rely on. A line is never changed or removed.
func TestThePublicSurfaceOnlyGrows(t *testing.T) {
	d := newSandbox(t)
	content, err := os.ReadFile(promises + "/surface.txt")
	d.must(err)
	promised := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(content), "\r", "")), "\n")
	offered := slices.Concat(commandSurface(), d.reasonSurface())
	for _, pkg := range []string{"clean", "corpus", "corpus/cluster", "corpus/inspect"} {
		offered = append(offered, d.goSurface(pkg)...)
	}
	for _, line := range promised {
		if !slices.Contains(offered, line) {
			t.Errorf("a promise is broken: %s", line)
		}
	}
	for _, line := range offered {
		if !slices.Contains(promised, line) {
			t.Errorf("new, and for ever once it is in surface.txt: %s", line)
		}
	}
}

func commandSurface() (lines []string) {
	for _, cmd := range rootCommand().Commands() {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			name := "flag " + cmd.Name() + " --" + flag.Name
			lines = append(lines, name)
			if flag.Shorthand != "" {
				lines = append(lines, name+" -"+flag.Shorthand)
			}
			for _, choice := range flag.Annotations[choicesKey] {
				lines = append(lines, name+" "+choice)
			}
		})
	}
	for name, code := range map[string]int{"ok": exitOK, "failed": exitFailed, "usage": exitUsage, "interrupted": exitInterrupted} {
		lines = append(lines, "exit "+name+" "+strconv.Itoa(code))
	}
	return lines
}

// reasonSurface reads the fixed reasons from their source, and the others from what the program says.
func (d *sandbox) reasonSurface() (lines []string) {
	source, err := os.ReadFile("../../corpus/internal/doc/reject.go")
	d.must(err)
	for _, match := range regexp.MustCompile(`(?m)^\t\w+ += "(.+)"`).FindAllSubmatch(source, -1) {
		lines = append(lines, "reason "+string(match[1]))
	}
	d.expect(d.start("build", "--rejects", "rejects", "--min-words", "999", "--block-hosts", d.write("hosts", "blocked.test"),
		"http://blocked.test/", "http://missing.test/", d.write("short.html", article(1))), exitFailed)
	for _, reject := range decodeLines[struct{ Reason string }](d, d.read("rejects")) {
		lines = append(lines, "reason "+reject.Reason)
	}
	message := d.expect(d.start("refine", "-", "--filter", "gopher,c4,fineweb", "--threshold", "unknown=1"), exitUsage).stderr.String()
	for _, rule := range regexp.MustCompile(`(gopher|c4|fineweb)-[\w-]+`).FindAllString(message, -1) {
		lines = append(lines, "reason filter-"+rule)
	}
	return lines
}

// goSurface lists a package's exported names with their types, and the JSON keys of fields.
func (d *sandbox) goSurface(pkg string) (lines []string) {
	names, _ := filepath.Glob("../../" + pkg + "/*.go")
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		d.must(err)
		ast.FileExports(file)
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				lines = append(lines, funcSurface(pkg, node)...)
			case *ast.ValueSpec:
				for _, name := range node.Names {
					lines = append(lines, goLine(pkg, "value", name.Name))
				}
			case *ast.TypeSpec:
				lines = append(lines, d.typeSurface(pkg, node)...)
			default:
				return true
			}
			return false
		})
	}
	return lines
}

func goLine(pkg string, parts ...string) string {
	return strings.TrimSpace("go " + pkg + " " + strings.Join(parts, " "))
}

// funcSurface lists a function, or a method if its type is exported.
func funcSurface(pkg string, function *ast.FuncDecl) []string {
	name := function.Name.Name
	if receiver := typesOf(function.Recv); receiver != "" {
		if !ast.IsExported(strings.TrimPrefix(receiver, "*")) {
			return nil
		}
		name = receiver + "." + name
	}
	return []string{goLine(pkg, "func", name, "("+typesOf(function.Type.Params)+")", typesOf(function.Type.Results))}
}

func (d *sandbox) typeSurface(pkg string, spec *ast.TypeSpec) (lines []string) {
	switch definition := spec.Type.(type) {
	case *ast.SelectorExpr:
		return d.aliasSurface(pkg, spec.Name.Name, definition)
	case *ast.StructType:
		for _, field := range definition.Fields.List {
			for _, name := range field.Names {
				lines = append(lines, goLine(pkg, "field", spec.Name.Name+"."+name.Name, types.ExprString(field.Type), jsonKey(field)))
			}
		}
		return lines
	}
	return []string{goLine(pkg, "type", spec.Name.Name, types.ExprString(spec.Type))}
}

// aliasSurface lists the fields and methods of an internal type that pkg offers under an alias.
func (d *sandbox) aliasSurface(pkg, alias string, target *ast.SelectorExpr) (lines []string) {
	internal := "corpus/internal/" + types.ExprString(target.X)
	isMember := regexp.MustCompile(`^go \S+ (field|func) \*?` + target.Sel.Name + `\.`)
	for _, line := range d.goSurface(internal) {
		if isMember.MatchString(line) {
			lines = append(lines, strings.NewReplacer(internal, pkg, target.Sel.Name+".", alias+".").Replace(line))
		}
	}
	return lines
}

func typesOf(list *ast.FieldList) string {
	var all []string
	if list != nil {
		for _, field := range list.List {
			all = append(all, slices.Repeat([]string{types.ExprString(field.Type)}, max(len(field.Names), 1))...)
		}
	}
	return strings.Join(all, ", ")
}

func jsonKey(field *ast.Field) string {
	if field.Tag == nil {
		return ""
	}
	key, _, _ := strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
	return strings.TrimPrefix(key, "-")
}
