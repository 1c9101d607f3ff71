package detect

import (
	"slices"
	"strings"
)

const looseRubyTests = "spec/**/*_spec.rb test/**/*_test.rb test/**/test_*.rb"

func rubyCommands(p *project) []command {
	var found []command
	bundle := ""
	if root, isBundled := p.nearest(func(f folder) bool { return f.hasFile("Gemfile") }); isBundled {
		bundle = "bundle exec "
		install := "bundle install"
		if root.hasFile("Gemfile.lock") {
			install = "BUNDLE_FROZEN=true " + install
		}
		if root.dir == p.dir {
			sharing := filter(p.inner(), func(dir string) bool { return !folder{p.tree, dir}.hasFile("Gemfile") })
			found = append(found, command{setup, install, p.withMembers(append(sharing, p.dir))})
		}
	}
	found = append(found, command{lint, rubocop(p, bundle), p.holds})

	const loader = `ruby -Ilib -IDIR -e 'Dir.glob("DIR/**/{test_*,*_test,*_spec}.rb").sort.each { |file| require "./#{file}" }'`
	settings := p.read("Gemfile *.gemspec Rakefile spec/*_helper.rb")
	if specs := p.within("spec"); slices.ContainsFunc(p.tests(), specs) {
		line := "rspec"
		if !p.hasFile(".rspec") && !strings.Contains(settings, "rspec") && strings.Contains(settings+p.readFirst("spec/**/*_spec.rb"), "minitest") {
			line = strings.ReplaceAll(loader, "DIR", "spec")
		}
		found = append(found, command{tests, bundle + line, specs})
	}
	if units := p.within("test"); slices.ContainsFunc(p.tests(), units) {
		chosen := command{tests, bundle + strings.ReplaceAll(loader, "DIR", "test"), units}
		switch {
		case p.hasFile("bin/rails") && p.hasFile("config/application.rb"):
			chosen.line = bundle + "rails test"
			chosen.reaches = func(file string) bool { return units(file) && !p.within("test/system")(file) }
		case len(captures(`(?m)^[^#]*(TestTask\.(?:new|create)\s*(?:\(?\s*[:'"]test\b|do\b|[{#]|$)|task\s*\(?:?test\b)`, p.read("Rakefile"))) > 0:
			chosen.line = bundle + "rake test"
		}
		found = append(found, chosen)
	}
	return found
}

// rubocop returns the command that lints a project which has settings for it, or "".
func rubocop(p *project, bundle string) string {
	if !p.hasFile(".rubocop.yml") {
		return ""
	}
	if why := objectionTo(p.follow("rubocop" + quoted(strings.Fields(p.read(".rubocop"))))); why != "" {
		p.remarkf(lint, "`rubocop` is no gate, because with the flags in .rubocop, %s.", why)
		return ""
	}
	if !strings.Contains(p.read("Gemfile Gemfile.lock *.gemspec"), "rubocop") {
		return "rubocop" // Bundler would not find it
	}
	return bundle + "rubocop"
}
