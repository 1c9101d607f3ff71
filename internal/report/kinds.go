package report

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// kindsByPath lists the kinds that a path alone tells, as globs in lower case. The first that matches wins.
var kindsByPath = []struct {
	kind  FileKind
	globs string
}{
	{ProseFile, "**/*.{md,markdown,mdx,rst,adoc} **/{readme,changelog,changes,news,authors,contributors,notice,copying}{,.txt} " +
		"**/licen[cs]e{,.txt} {doc,docs}/**/*.{txt,png,jpg,jpeg,gif,svg}"},
	{CIFile, ".{github,gitea,forgejo}/{workflows,actions}/** .{circleci,buildkite,woodpecker,ci,husky,gitlab,flow}/** ci/** " +
		"**/{.gitlab-ci,.travis,azure-pipelines*,bitbucket-pipelines,appveyor,.appveyor,.drone,.woodpecker,cloudbuild,buildspec," +
		"dependabot,.pre-commit-config,lefthook}.{yml,yaml} **/{jenkinsfile*,codeowners,renovate.json}"},
	{DeploymentFile, "**/{dockerfile,containerfile}{,.*} **/*.dockerfile **/{docker-,}compose*.{yml,yaml} **/*.{tf,tfvars,bicep,nomad} " +
		"**/{procfile,fly.toml,vercel.json,netlify.toml,wrangler.toml,cdk.json,nginx.conf,deploy.sh} " +
		"**/{app,render,serverless,skaffold,chart,helmfile,kustomization,deployment,pulumi*,.goreleaser}.{yml,yaml} " +
		"**/{*[._-],}{prod,production,staging}{,[._-]*}.{yml,yaml,json,toml,ini,conf,env,properties} **/.env.{prod,production,staging} " +
		"{deploy,deployment,deployments,infra,infrastructure,ops}/** **/{k8s,kubernetes,helm,terraform,ansible,deploy}/**/*.{yml,yaml,json,tpl} " +
		"**/charts/*/{values*.yaml,templates/**} **/{migrations,db/migrate}/**"},
}

// KindByPath returns the kind of a file that is prose, or that belongs to CI or to a deployment. For others it returns "".
func KindByPath(path string) FileKind {
	matches := func(glob string) bool { return doublestar.MatchUnvalidated(glob, strings.ToLower(path)) }
	for _, row := range kindsByPath {
		if slices.ContainsFunc(strings.Fields(row.globs), matches) {
			return row.kind
		}
	}
	return ""
}
