package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
)

func main() {
	in := bufio.NewScanner(os.Stdin)
	in.Split(bufio.ScanWords)
	read := func() int {
		in.Scan()
		value, _ := strconv.Atoi(in.Text())
		return value
	}

	n := read()
	tiles := n*n - n/2
	left, right, next := make([]int, tiles), make([]int, tiles), make([][]int, tiles)
	link := func(a, b int) {
		if right[a] == left[b] {
			next[a], next[b] = append(next[a], b), append(next[b], a)
		}
	}
	for t := range left {
		left[t], right[t] = read(), read()
		x := t % (2*n - 1)
		if x != 0 && x != n {
			link(t-1, t)
		}
		if t >= n && x != 0 {
			link(t-n, t)
		}
		if t >= n && x != n-1 {
			link(t, t-n+1)
		}
	}

	from, queue, target := make([]int, tiles), []int{0}, 0
	from[0] = -1
	for i := 0; i < len(queue); i++ {
		for _, t := range next[queue[i]] {
			if from[t] == 0 {
				from[t] = queue[i] + 1
				queue = append(queue, t)
				if t > target {
					target = t
				}
			}
		}
	}

	var path []int
	for t := target + 1; t > 0; t = from[t-1] {
		path = append(path, t)
	}
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	fmt.Fprintln(out, len(path))
	for i := len(path) - 1; i >= 0; i-- {
		fmt.Fprint(out, path[i], " ")
	}
}
