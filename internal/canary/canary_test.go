package canary_test

import (
	"slices"
	"strings"
	"testing"

	"flow/internal/canary"
)

var tree = canary.Tree(slices.Sorted(strings.FieldsSeq(`go.mod shop.go lib/shop.rb lib/shop/cart.rb package.json app.js tool.py
	packages/core/package.json packages/core/src/index.ts src/shop/__init__.py src/shop/tax/__init__.py src/shop/tax/rates.py`)))

func TestIsSource(t *testing.T) {
	for file, want := range map[string]bool{
		"shop.py": true, "src/config.js": true, "cmd/till/main.go": true, "index.html": true,
		"README.md": false, "docs/conf.py": false, "tests/helpers.py": false, "shop_test.go": false, "conftest.py": false,
		"jest.config.js": false, ".eslintrc.js": false, "types.d.ts": false, ".github/release.sh": false,
	} {
		if canary.IsSource(file) != want {
			t.Errorf("IsSource(%q) is %v", file, !want)
		}
	}
}

func TestImporter(t *testing.T) {
	for _, test := range []struct {
		file, manifest, source string
		want                   bool
	}{
		{"src/shop/tax/rates.py", "", "from shop.cart import Cart", true},
		{"src/shop/tax/rates.py", "", "import shopping", false},
		{"tool.py", "", "def test_it():\n    import tool", false},
		{"packages/core/src/index.ts", `{"name": "@shop/core"}`, "import { total } from '@shop/core'", true},
		{"packages/core/src/index.ts", `{"name": "@shop/core"}`, "import type { Cart } from '@shop/core'", false},
		{"packages/core/src/index.ts", `{"name": "@shop/core"}`, "require('@shop/core')\njest.mock('@shop/core', f)", false},
		{"app.js", `{}`, "require('')", false},
		{"shop.go", "module example.com/shop\n", "import (\n\t\"example.com/shop/cart\"\n)", true},
		{"lib/shop/cart.rb", "", "require 'shop'", true},
		{"lib/shop/cart.rb", "", "require 'json'", false},
	} {
		if got := tree.Importer(tree.UnitOf(test.file), []byte(test.manifest))([]byte(test.source)); got != test.want {
			t.Errorf("%q imports the unit of %s: %v", test.source, test.file, got)
		}
	}
}

func TestSurelyLoadsHere(t *testing.T) {
	const shop = "src/shop/__init__.py"
	for _, test := range []struct {
		command canary.Command
		file    string
		want    bool
	}{
		{canary.Command{Line: "go test ./..."}, "shop.go", true},
		{canary.Command{Line: "go test ./...", Dir: "other"}, "shop.go", false},
		{canary.Command{Line: "go test -C /home/ada/shop ./..."}, "shop.go", false},
		{canary.Command{Line: "cd .. && go test ./..."}, "shop.go", false},
		{canary.Command{Line: "make test"}, "shop.go", false},
		{canary.Command{Line: "python3 -m pytest"}, "tool.py", true},
		{canary.Command{Line: "pytest -q"}, "tool.py", false},
		{canary.Command{Line: "python3 -m pytest"}, shop, false},
		{canary.Command{Line: "pytest -q", PythonPath: "src"}, shop, true},
		{canary.Command{Line: "PYTHONPATH=src /usr/bin/python3 -m pytest"}, shop, true},
		{canary.Command{Line: "PYTHONPATH=/srv/shop:src python3 -m pytest"}, shop, false},
		{canary.Command{Line: "python3 -I -m pytest", PythonPath: "src"}, shop, false},
	} {
		if got := test.command.SurelyLoadsHere(tree.UnitOf(test.file)); got != test.want {
			t.Errorf("%+v surely loads %s here: %v", test.command, test.file, got)
		}
	}
}
