package stack

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

const resolved = `
services:
  db:
    container_name: shop-db
    ports: ["::1:5432:5432/tcp", {published: 53, target: 53, protocol: udp}, {published: "53", target: 53}]
    volumes: ["/elsewhere:/a:rw", "/etc/localtime:/b:ro", "/work/src:/c:rw"]
  probe: {network_mode: "container:shop-db", volumes_from: ["container:shop-db:ro"]}
  proxy: {network_mode: host}
  worker: {deploy: {replicas: 2}, ports: [{target: 80}]}
volumes:
  data: {name: shop-data}
  cache: {external: true, name: shared-cache}
networks:
  outer: {external: {name: company}}
  fixed: {ipam: {config: [{subnet: 10.9.0.0/24}]}}
`

func sample(t *testing.T) *Model {
	model, err := parseModel(&Source{Dir: "/work"}, []byte(resolved))
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestWhatCannotBeIsolatedIsNamed(t *testing.T) {
	warnings := sample(t).Unisolated()
	for i, want := range []string{"cache (shared-cache) is external", "fixed has a fixed subnet", "outer is external", "db mounts /elsewhere", "proxy uses host networking", "worker has replicas"} {
		if len(warnings) != 6 || !strings.Contains(warnings[i], want) {
			t.Fatalf("want %q in %q", want, warnings)
		}
	}
}

func TestIsolationFollowsRenamesAndSparesWhatIsExternal(t *testing.T) {
	model := sample(t)
	model.isolate("p", Plan{Ports: Ports{"db_5432": 1, "db_53": 2}, Version: func(path string) string { return path }})
	written, err := yaml.Marshal(model.file)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"127.0.0.1::80/tcp", "127.0.0.1:1:5432/tcp", "127.0.0.1:2:53/udp", "127.0.0.1:2:53/tcp", "container_name: p-shop-db", "- shop-db\n",
		"network_mode: container:p-shop-db", "container:p-shop-db:ro", "data: {}", "name: shared-cache", sourcesLabel,
	} {
		if !strings.Contains(string(written), want) {
			t.Errorf("no %q in:\n%s", want, written)
		}
	}
}

func TestAllot(t *testing.T) {
	const taken, fresh = 9, 100
	for name, test := range map[string]struct{ had, want Ports }{
		"none yet":           {Ports{}, Ports{"db": fresh, "db_5432": fresh, "db_53": fresh + 1}},
		"handed out ahead":   {Ports{"DB": 7}, Ports{"DB": 7, "db_5432": 7, "db_53": fresh}},
		"kept":               {Ports{"db": 7, "db_5432": 7, "db_53": 8}, Ports{"db": 7, "db_5432": 7, "db_53": 8}},
		"taken meanwhile":    {Ports{"db": taken, "db_5432": taken, "db_53": 8}, Ports{"db": fresh, "db_5432": fresh, "db_53": 8}},
		"named in the file":  {Ports{"dns": 53}, Ports{"dns": 53, "db": fresh, "db_5432": fresh, "db_53": 53}},
		"another came first": {Ports{"db": 8, "db_53": 8}, Ports{"db": fresh, "db_5432": fresh, "db_53": 8}},
	} {
		next := fresh - 1
		_, err := sample(t).Allot(test.had, func(port int) bool { return port == taken }, func(string) (int, error) { next++; return next, nil })
		if err != nil || !maps.Equal(test.had, test.want) {
			t.Errorf("%s: got %v, %v; want %v", name, test.had, err, test.want)
		}
	}
}

func TestWaysIntoAnotherStackAreNamed(t *testing.T) {
	model, err := parseModel(&Source{Dir: "/work"}, []byte(`
services:
  api:
    ports: ["8080:80"]
    environment: {PORT: "8080", BIND: "0.0.0.0:8080", PEER: "http://web:8080", OTHER: "localhost:9"}
    healthcheck: {test: [CMD, get, "localhost:8080"]}
  web:
    build: {args: {API: "http://127.0.0.1:8080/v1"}}
    environment: {URL: "http://LOCALHOST:8080", UNSET: null}
    command: [serve, "--api=host.docker.internal:8080"]
  proxy: {volumes: ["/var/run/docker.sock:/s:ro", "/run/user/1000/podman:/p:ro", "/run/secrets:/x:ro"]}
  tool: {use_api_socket: true}
`))
	if err != nil {
		t.Fatal(err)
	}
	want := []StalePort{{"web", "API", "8080", "api_80"}, {"web", "URL", "8080", "api_80"}, {"web", "command", "8080", "api_80"}}
	if got := model.StaleInServices(Ports{"api_80": 1}); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	if got := model.Unisolated(); len(got) != 3 || strings.Count(strings.Join(got, ""), "sees every task's containers") != 3 {
		t.Errorf("got %q", got)
	}
}
