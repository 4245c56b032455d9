package main

import (
	"bufio"
	"fmt"
	"os"
	"time"
)

var huge [800 << 20]byte
var nowhere *int

func touch(memory []byte) {
	for i := 0; i < len(memory); i += 1024 {
		memory[i] = 1
	}
}

func descend(depth int) int {
	if depth == 0 {
		return 0
	}
	return descend(depth-1) + 1
}

func main() {
	var what string
	var n int
	fmt.Scan(&what, &n)
	out := bufio.NewWriter(os.Stdout)
	switch what {
	case "allocate":
		touch(make([]byte, n<<20))
	case "global":
		touch(huge[:n<<20])
	case "assert":
		panic("failed")
	case "null":
		*nowhere = 1
	case "recurse":
		descend(n)
	case "sleep":
		time.Sleep(time.Duration(n) * time.Second)
	case "spin":
		for started := time.Now(); time.Since(started).Seconds() < float64(n); {
		}
	case "flood", "flood-errors":
		for i := 0; i < n*1000; i++ {
			map[bool]*os.File{true: os.Stdout, false: os.Stderr}[what == "flood"].WriteString(fmt.Sprintf("%999d\n", 1))
		}
	case "count":
		for i := 0; i < n; i++ {
			fmt.Fprintln(out, i)
		}
	}
	fmt.Fprintln(out, "done")
	out.Flush()
	if what == "exit" {
		os.Exit(n)
	}
}
