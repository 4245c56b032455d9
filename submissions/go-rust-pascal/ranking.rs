use std::fmt::Write;
use std::io::Read;

fn main() {
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    let numbers: Vec<usize> = text.split_ascii_whitespace().map(|word| word.parse().unwrap()).collect();
    let n = numbers[0];
    let size = n.next_power_of_two();
    let mut free: Vec<usize> = (0..size).map(|i| i & i.wrapping_neg()).collect();
    let mut standings = vec![0; n];
    for student in (1..=n).rev() {
        let (mut place, mut rank, mut step) = (0, numbers[student], size / 2);
        while step > 0 {
            if free[place + step] < rank {
                place += step;
                rank -= free[place];
            } else {
                free[place + step] -= 1;
            }
            step /= 2;
        }
        standings[place] = student;
    }
    text.clear();
    for student in standings {
        write!(text, "{} ", student).unwrap();
    }
    println!("{}", text.trim_end());
}
