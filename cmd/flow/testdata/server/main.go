// Server is the service in the stack tests, and their client.
//
//	server serve        answers on :80; GET /PATH reads a file, /put/TEXT keeps a text in /data
//	server get URL      prints the answer
//	server exit CODE    ends at once
//	server job FILE     ends at once if FILE is empty, and otherwise fails after two seconds
package main

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strconv"
	"time"
)

func main() {
	switch os.Args[1] {
	case "serve":
		log.Fatal(serve())
	case "get":
		if err := get(os.Stdout, os.Args[2]); err != nil {
			log.Fatal(err)
		}
	case "exit":
		code, _ := strconv.Atoi(os.Args[2])
		fmt.Println("leaving with", code)
		os.Exit(code)
	case "job":
		if content, _ := os.ReadFile(os.Args[2]); len(content) > 0 {
			time.Sleep(2 * time.Second)
			log.Fatal(string(content))
		}
	}
}

func serve() error {
	atStart, _ := os.ReadFile("/mounted/greeting")
	http.Handle("/", http.FileServer(http.Dir("/")))
	http.HandleFunc("/at-start", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(atStart) })
	http.HandleFunc("/env/{name}", func(w http.ResponseWriter, r *http.Request) { fmt.Fprintln(w, os.Getenv(r.PathValue("name"))) })
	http.HandleFunc("/put/{text}", func(w http.ResponseWriter, r *http.Request) {
		if err := os.WriteFile("/data/kept", []byte(r.PathValue("text")), 0o666); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	})
	return http.ListenAndServe(":80", nil)
}

func get(out io.Writer, url string) error {
	response, err := http.Get(url)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", url, response.Status)
	}
	_, err = io.Copy(out, response.Body)
	return err
}
