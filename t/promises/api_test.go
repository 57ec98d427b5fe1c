package promises

import (
	"fmt"
	"go/types"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestGoAPI(t *testing.T) {
	t.Parallel()
	rig.Binary(t) // so that a change to any file runs this test again
	config := &packages.Config{Mode: packages.NeedName | packages.NeedTypes, Dir: rig.Root()}
	loaded, err := packages.Load(config, "./hooks/...", "./lease/...", "./lessons/...", "./mcp/...", "./refstore/...")
	rig.Check(t, err)
	var lines []string
	for _, pkg := range loaded {
		if strings.Contains(pkg.PkgPath, "/internal/") {
			continue
		}
		for _, name := range pkg.Types.Scope().Names() {
			for _, line := range describe(pkg.Types.Scope().Lookup(name)) {
				lines = append(lines, strings.TrimPrefix(pkg.PkgPath, "github.com/git-dibs/git-dibs/")+": "+line)
			}
		}
	}
	keep(t, "api.txt", lines)
}

// describe returns a line for each thing that a caller can depend on in obj.
func describe(obj types.Object) []string {
	if !obj.Exported() {
		return nil
	}
	switch obj := obj.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("const %s %s = %s", obj.Name(), typeText(obj.Type()), obj.Val().ExactString())}
	case *types.Var:
		return []string{"var " + obj.Name() + " " + typeText(obj.Type())}
	case *types.Func:
		return []string{"func " + obj.Name() + strings.TrimPrefix(typeText(obj.Type()), "func")}
	}
	prefix := "type " + obj.Name() + " "
	lines := []string{prefix + typeText(obj.Type().Underlying())}
	if s, ok := obj.Type().Underlying().(*types.Struct); ok {
		lines = []string{prefix + "struct"}
		for field := range s.Fields() {
			if field.Exported() {
				lines = append(lines, prefix+"field "+field.Name()+" "+typeText(field.Type()))
			}
		}
	}
	for method := range types.NewMethodSet(types.NewPointer(obj.Type())).Methods() {
		if method.Obj().Exported() {
			lines = append(lines, prefix+"method "+method.Obj().Name()+strings.TrimPrefix(typeText(method.Type()), "func"))
		}
	}
	return lines
}

func typeText(t types.Type) string { return types.TypeString(unnamed(t), (*types.Package).Name) }

// unnamed leaves out the names of parameters, which are free to change.
func unnamed(t types.Type) types.Type {
	sig, ok := t.(*types.Signature)
	if !ok {
		return t
	}
	strip := func(tuple *types.Tuple) *types.Tuple {
		var vars []*types.Var
		for v := range tuple.Variables() {
			vars = append(vars, types.NewParam(0, nil, "", unnamed(v.Type())))
		}
		return types.NewTuple(vars...)
	}
	return types.NewSignatureType(nil, nil, nil, strip(sig.Params()), strip(sig.Results()), sig.Variadic())
}
