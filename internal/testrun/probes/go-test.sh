#!/bin/sh
# Runs a test binary for go test -exec. It keeps the verbose output for flow, and prints about what go test would have.
case $1 in *.test) ;; *) exec "$@" ;; esac
case " $* " in *" -test.v="*) quiet='^$^' ;; *) quiet='^ *(=== (RUN|PAUSE|CONT|NAME) |--- (PASS|SKIP): )' ;; esac
record=$(dirname "$0")/records/$$
binary=$1
shift
{
	"$binary" -test.v=true "$@" 2>&1
	echo $? >"$record.status"
} | tee "$record.gotest" | grep -aEv "$quiet"
read -r status <"$record.status" || exit 1
if [ "$status" = 0 ]; then verdict='ok  '; else verdict=FAIL; fi
printf '\n%s\t%s\t0.000s\n' "$verdict" "$(basename "$binary" .test)" >>"$record.gotest"
exit "$status"
