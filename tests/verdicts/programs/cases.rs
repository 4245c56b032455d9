use std::io::{stderr, stdin, stdout, BufWriter, Write};
use std::time::{Duration, Instant};

// std::hint::black_box is newer than some distributions' rustc.
fn black_box<T>(value: T) -> T {
    let copy = unsafe { std::ptr::read_volatile(&value) };
    std::mem::forget(value);
    copy
}

static mut HUGE: [u8; 800 << 20] = [0; 800 << 20];

fn descend(depth: usize) -> usize {
    if depth > 0 { black_box(descend(depth - 1)) + 1 } else { 0 }
}

fn main() {
    let mut line = String::new();
    stdin().read_line(&mut line).unwrap();
    let (what, n) = line.trim().split_once(' ').unwrap();
    let n: usize = n.parse().unwrap();
    let mut out = BufWriter::new(stdout());
    let started = Instant::now();
    assert!(what != "assert");
    match what {
        "allocate" => drop(black_box(vec![1u8; n << 20])),
        "global" => (0..n << 10).for_each(|i| unsafe { std::ptr::write_volatile(&mut HUGE[i << 10], 1) }),
        "null" => unsafe { std::ptr::write_volatile(n as *mut u8, 1) },
        "recurse" => drop(black_box(descend(n))),
        "sleep" => std::thread::sleep(Duration::from_secs(n as u64)),
        "spin" => while started.elapsed().as_secs() < n as u64 {},
        "flood" => (0..n * 1000).for_each(|_| writeln!(out, "{:999}", 1).unwrap()),
        "flood-errors" => (0..n * 1000).for_each(|_| stderr().write_all(&[49; 1000]).unwrap()),
        "count" => (0..n).for_each(|i| writeln!(out, "{i}").unwrap()),
        _ => {}
    }
    writeln!(out, "done").unwrap();
    out.flush().unwrap();
    std::process::exit(if what == "exit" { n as i32 } else { 0 });
}
