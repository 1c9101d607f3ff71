# The linter is pinned, and kept out of go.mod so that it adds nothing to flow's own dependencies.
LINT_VERSION := v2.15.0
LINT := $(shell go env GOPATH)/bin/golangci-lint-$(LINT_VERSION)/golangci-lint

# Current Compose, for the stack tests. It is a module of its own for the same reason.
COMPOSE_VERSION := v5.6.0
COMPOSE := $(shell go env GOPATH)/bin/compose-$(COMPOSE_VERSION)/docker-compose

# Nobody debugs the tools. The standard library keeps its flags, and so its place in the build cache.
QUICK := -gcflags='all=-dwarf=false -l' -gcflags=std= -ldflags='-s -w'

.PHONY: build test docs race lint bench tools compose cross dist simulate stress fuzz

build:
	go build -o bin/flow ./cmd/flow

cross:
	for system in linux darwin windows; do GOOS=$$system CGO_ENABLED=0 go build ./... || exit; done

dist:
	.ci/dist

test:
	go test ./...

# Writes the reference of commands, config keys and events from the code. The same tests fail while it is out of date.
docs:
	FLOW_WRITE_DOCS=1 go test -count=1 -vet=off -run TheReferenceOf ./cmd/flow ./internal/config ./statemachine

# A package is concurrent if one of its files, or of its tests, starts a goroutine or takes a lock. The tests of each run
# under the race detector, and those of hygiene stand for its readers. Those under cmd/flow are too slow for it, but for a few.
CONCURRENT_CODE := ^[[:space:]]*go [[:alpha:](]|\.(Go|Together|AfterFunc|(Try)?R?Lock(Context)?)\(|"sync/atomic"
RACED = $(sort ./hygiene $(shell git grep --untracked -lE '$(CONCURRENT_CODE)' -- '*.go' ':!cmd' ':!*testdata*' | sed 's|/[^/]*$$||; s|^|./|'))
# Most tests of these packages start many processes and do one thing at a time, so only those that are named here are raced.
RACED_IN_PART := ./hygiene ./internal/handler/status ./internal/verify ./internal/workspace ./ledger
RACED_TESTS := Fixtures|Lanes|Follow|Board|Reused|FastPath|Slot|Lock|Concurrent|List|Index
RACED_TRANSCRIPTS := concurrent land_at_once run_honest

race:
	go test -race -vet=off $(filter-out $(RACED_IN_PART),$(RACED))
	go test -race -vet=off $(RACED_IN_PART) -run '$(RACED_TESTS)'
	GORACE='atexit_sleep_ms=0 halt_on_error=1' go test -race -vet=off ./cmd/flow/transcripts -run TestNamed -play '$(RACED_TRANSCRIPTS)'

bench:
	go test ./cmd/flow -run NONE -bench 'Start|Tasks|Hook|Verify|Hygiene' -benchtime 31x
	go test ./cmd/flow -run NONE -bench Scale -benchtime 9x -timeout 30m
	go test ./cmd/flow -run NONE -bench 'Intake|Bundle|Limits' -benchtime 5x

SEEDS := 2000
FUZZ_TIME := 20s

simulate:
	go test ./internal/simulation -v -timeout 0 -run 'TestSeeds$$' -seeds $(SEEDS)

stress:
	go test ./cmd/flow/stress -v -timeout 0 -tags stress -run 'LoseNothing' -kills 500 -rounds 5

fuzz:
	go test ./ledger -run NONE -fuzz FuzzEvent -fuzztime $(FUZZ_TIME) -fuzzminimizetime 20x
	go test ./hygiene -run NONE -fuzz FuzzReaders -fuzztime $(FUZZ_TIME) -fuzzminimizetime 20x
	go test ./contract -run NONE -fuzz FuzzContract -fuzztime $(FUZZ_TIME) -fuzzminimizetime 20x
	go test ./contract -run NONE -fuzz FuzzSpec -fuzztime $(FUZZ_TIME) -fuzzminimizetime 20x

tools: $(LINT) $(COMPOSE)

lint: $(LINT)
	$(LINT) run ./...

$(LINT):
	GOBIN=$(dir $(LINT)) go install $(QUICK) github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

compose: $(COMPOSE)
	@echo $(COMPOSE)

$(COMPOSE):
	mkdir -p $(dir $(COMPOSE))
	cd $(dir $(COMPOSE)) && rm -f go.mod go.sum && go mod init compose && \
		go get -tool github.com/docker/compose/v5/cmd@$(COMPOSE_VERSION) && go build $(QUICK) -o $@ github.com/docker/compose/v5/cmd
