package searchpath

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"flow/internal/proc"
)

// CargoTarget is the folder, at the top of a checkout, in which Cargo builds that checkout alone.
const CargoTarget = "target"

// OwnCargoTarget returns the variables that keep Cargo from building a checkout in a folder that others share.
// It would take their programs for up to date there. dir is the crate's folder in the main checkout.
func OwnCargoTarget(env proc.Env, dir, checkout string) map[string]string {
	if !exists(filepath.Join(dir, "Cargo.toml")) {
		return nil
	}
	own, variables := filepath.Join(checkout, CargoTarget), map[string]string{}
	target := cmp.Or(env.Get("CARGO_TARGET_DIR"), env.Get("CARGO_BUILD_TARGET_DIR"))
	if leadsOutside(target) || target == "" && isSharedByConfig(env, dir, checkout, "target-dir") {
		variables["CARGO_TARGET_DIR"] = own
	}
	build := env.Get("CARGO_BUILD_BUILD_DIR")
	if leadsOutside(build) || build == "" && isSharedByConfig(env, dir, checkout, "build-dir") {
		variables["CARGO_BUILD_BUILD_DIR"] = own
	}
	return variables
}

func leadsOutside(path string) bool { return path != "" && !filepath.IsLocal(path) }

// isSharedByConfig reports whether one of Cargo's config files gives a key a folder outside the checkout.
func isSharedByConfig(env proc.Env, dir, checkout, key string) bool {
	if leadsOutside(cargoSetting(filepath.Join(dir, ".cargo"), key)) {
		return true
	}
	for _, above := range foldersAbove(checkout) {
		if cargoSetting(filepath.Join(above, ".cargo"), key) != "" {
			return true
		}
	}
	return cargoSetting(cmp.Or(env.Get("CARGO_HOME"), filepath.Join(env.Get("HOME"), ".cargo")), key) != ""
}

// cargoSetting returns the value of a key under `build` in the config file of a folder, or "".
func cargoSetting(folder, key string) string {
	for _, name := range []string{"config.toml", "config"} {
		content, _ := os.ReadFile(filepath.Join(folder, name)) // there may be none
		for line := range strings.Lines(string(content)) {
			left, value, _ := strings.Cut(line, "=")
			if strings.TrimPrefix(strings.TrimSpace(left), "build.") == key {
				return strings.Trim(value, " \t\r\n\"'")
			}
		}
	}
	return ""
}
